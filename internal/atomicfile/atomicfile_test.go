package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacement(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "feed.xml"), filepath.Join(dir, "link.xml")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(target); err != nil || string(got) != want {
			t.Errorf("the file has %q, %v; want %q", got, err, want)
		}
	}
	replace := func(outcome error) error {
		return Write(link, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			expect("old")
			return errors.Join(err, outcome)
		})
	}

	if err := replace(io.ErrUnexpectedEOF); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failed write gives %v", err)
	}
	expect("old")
	if err := replace(nil); err != nil {
		t.Fatal(err)
	}
	expect("new")
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the permissions are not kept: %v, %v", info, err)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) != 2 {
		t.Errorf("the folder has %v, %v", files, err)
	}
}
