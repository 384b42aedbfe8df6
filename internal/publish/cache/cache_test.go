package cache_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/publish/cache"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatOutlivesARun(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	get := func(site string, key uint64) string {
		value, _ := cache.Open(folder, site).Contents.Get(key)
		return value
	}
	c := cache.Open(folder, "a")
	c.Contents.Put(1, "one")
	c.Contents.Put(2, "two")
	c.Save()
	c = cache.Open(folder, "a")
	c.Contents.Get(1)
	c.Contents.Put(3, "three")
	c.Save()
	if got := get("a", 1) + get("a", 2) + get("a", 3) + get("b", 1); got != "onethree" {
		t.Errorf("values = %q; want those of the last run", got)
	}

	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	whole, err := os.ReadFile(files[0])
	check(t, err)
	for length := range whole {
		check(t, os.WriteFile(files[0], whole[:length], 0o600))
		if got := get("a", 1); got != "" {
			t.Fatalf("a table cut to %d bytes gives %q", length, got)
		}
	}

	check(t, os.Chtimes(files[0], time.Time{}, time.Now().AddDate(0, -2, 0)))
	cache.Open(folder, "b").Save()
	if _, err := os.Stat(files[0]); err == nil {
		t.Error("the table of an abandoned site stays")
	}
}

func TestStampSeesThroughAKeptMtime(t *testing.T) {
	file, epoch, later := filepath.Join(t.TempDir(), "page"), time.Unix(1, 0), time.Now().Add(time.Minute)
	build := func(text string) uint64 {
		check(t, os.WriteFile(file, []byte(text), 0o600))
		check(t, os.Chtimes(file, epoch, epoch))
		key, ok := cache.Stamp(file, later)
		if !ok {
			t.Skip("this system gives no stamps")
		}
		return key
	}
	first := build("old")
	if again, _ := cache.Stamp(file, later); again != first {
		t.Error("the stamp moves by itself")
	}
	if _, ok := cache.Stamp(file, time.Now()); ok {
		t.Error("a file that has only just changed has a stamp")
	}
	for build("new") == first { // until the file system's clock has ticked
		if time.Until(later) < 55*time.Second {
			t.Fatal("new content of the same size and mtime keeps the stamp")
		}
	}
}
