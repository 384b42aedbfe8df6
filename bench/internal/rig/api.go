package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
)

// An API is a client of the Miniflux REST API. It uses Key if set, else basic auth.
type API struct{ address, User, Password, Key string }

var client = &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// Try decodes the answer into out, if not nil, and returns its size.
func (a API) Try(method, path, body string, out any) (int, error) {
	req, err := http.NewRequest(method, "http://"+a.address+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Accept-Encoding", "identity")
	if strings.HasPrefix(body, "{") {
		req.Header.Set("Content-Type", "application/json")
	}
	if a.Key != "" {
		req.Header.Set("X-Auth-Token", a.Key)
	} else {
		req.SetBasicAuth(a.User, a.Password)
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if out == nil && resp.StatusCode < 300 {
		n, err := io.Copy(io.Discard, resp.Body)
		return int(n), err
	}
	b, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, err
	}
	if resp.StatusCode >= 300 {
		return 0, fmt.Errorf("%s %s: %s: %.200s", method, path, resp.Status, b)
	}
	return len(b), json.Unmarshal(b, out)
}

// Call is Try for requests whose failure ends the run.
func (a API) Call(method, path, body string, out any) int {
	n, err := a.Try(method, path, body, out)
	Must(err)
	return n
}

// A Page is an answer that lists entries.
type Page struct {
	Total   int
	Entries []struct {
		ID                  int64
		URL, Title, Content string
		Published           time.Time `json:"published_at"`
	}
}

// UnreadPath asks for the 100 newest unread entries.
const UnreadPath = "/v1/entries?status=unread&limit=100&order=published_at&direction=desc"

// SearchPath asks for the first 20 hits of a query.
func SearchPath(query string) string { return "/v1/entries?limit=20&search=" + url.QueryEscape(query) }

// Counters returns how many entries the account has.
func (a API) Counters() (read, unread int) {
	var c struct{ Reads, Unreads map[string]int }
	a.Call("GET", "/v1/feeds/counters", "", &c)
	for _, n := range c.Reads {
		read += n
	}
	for _, n := range c.Unreads {
		unread += n
	}
	return read, unread
}

// AwaitUnread returns once the account has so many unread entries.
func (a API) AwaitUnread(want int) {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		_, unread := a.Counters()
		if unread == want {
			return
		}
		Check(time.Since(began) < 10*time.Minute, "timed out with %d of %d entries", unread, want)
	}
}

// Subscribe imports feeds into a new category, asks for its refresh, and returns its id.
func (a API) Subscribe(feeds []*origin.Feed) int {
	title := fmt.Sprint("batch ", time.Now().UnixNano())
	var opml strings.Builder
	fmt.Fprintf(&opml, `<?xml version="1.0"?><opml version="2.0"><head/><body><outline text="%s">`, title)
	for _, f := range feeds {
		site, name, _ := strings.Cut(f.URL(), "/feed/")
		fmt.Fprintf(&opml, `<outline type="rss" text="%s" xmlUrl="%s" htmlUrl="%s/"/>`, name, f.URL(), site)
	}
	a.Call("POST", "/v1/import", opml.String()+"</outline></body></opml>", nil)
	var categories []struct {
		ID    int
		Title string
	}
	a.Call("GET", "/v1/categories", "", &categories)
	for _, c := range categories {
		if c.Title == title {
			a.Refresh(c.ID)
			return c.ID
		}
	}
	Check(false, "the import made no category %q", title)
	return 0
}

// Refresh asks for a category's feeds to be fetched.
func (a API) Refresh(category int) {
	a.Call("PUT", fmt.Sprintf("/v1/categories/%d/refresh", category), "", nil)
}
