package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"
)

// robotsSite serves a robots.txt and records the paths asked for.
func robotsSite(t *testing.T, status int, text string) (site string, asked func() []string) {
	t.Helper()
	var mu sync.Mutex
	var paths []string
	site = serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, r.URL.Path)
		if r.URL.Path != "/robots.txt" {
			redirector(w, r)
			return
		}
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	})
	return site, func() []string { mu.Lock(); defer mu.Unlock(); return slices.Clone(paths) }
}

func TestPageObeysRobots(t *testing.T) {
	site, asked := robotsSite(t, http.StatusOK, "User-agent: *\nDisallow: /private")
	now := time.Now()
	c := local(Options{PageInterval: 1, Now: func() time.Time { return now }})
	page := func(path string) error { _, err := read(c.Page(t.Context(), Request{URL: site + path})); return err }
	if err := page("/a"); err != nil {
		t.Error(err)
	}
	for _, path := range []string{"/private", "/302?to=/private"} {
		if err := page(path); !errors.Is(err, ErrDisallowed) {
			t.Errorf("%s: %v", path, err)
		}
	}
	now = now.Add(robotsLifetime)
	if err := page("/b"); err != nil {
		t.Error(err)
	}
	if want := []string{"/robots.txt", "/a", "/302", "/robots.txt", "/b"}; !slices.Equal(asked(), want) {
		t.Errorf("asked for %v, want %v", asked(), want)
	}
}

func TestPageWithoutRobots(t *testing.T) {
	for status, allowed := range map[int]bool{404: true, 403: true, 429: false, 503: false} {
		site, _ := robotsSite(t, status, "")
		_, err := read(local(Options{}).Page(t.Context(), Request{URL: site + "/a"}))
		if _, forbidden := errors.AsType[*RobotsError](err); forbidden == allowed || allowed && err != nil {
			t.Errorf("robots.txt answers %d: %v", status, err)
		}
	}
}

func TestPagePace(t *testing.T) {
	for text, want := range map[string]time.Duration{"": DefaultPageInterval, "User-agent: *\nCrawl-delay: 60": time.Minute} {
		site, _ := robotsSite(t, http.StatusOK, text)
		c := local(Options{})
		first, err := c.Page(t.Context(), Request{URL: site + "/a"})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := read(c.Get(t.Context(), site+"/feed")); err != nil {
			t.Errorf("a poll while a page is open: %v", err)
		}
		first.Close()
		hurried, cancel := context.WithTimeout(t.Context(), want/4)
		_, err = c.Page(hurried, Request{URL: site + "/b"})
		cancel()
		if e, ok := errors.AsType[*NotYetError](err); !ok || e.Wait > want {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestForKeepsSecretsOnTheirHost(t *testing.T) {
	req := Request{URL: "https://u:p@example.org/feed", Cookie: "c", ETag: "e"}
	if own := req.For("https://example.org/a"); own.Username != "u" || own.Password != "p" || own.Cookie != "c" || own.ETag != "" {
		t.Errorf("the same host: %+v", own)
	}
	if other := req.For("https://www.example.org/a"); other.hasSecrets() {
		t.Errorf("another host: %+v", other)
	}
}
