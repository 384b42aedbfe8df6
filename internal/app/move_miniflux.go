package app

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// minifluxPage is how many entries one request asks for.
	minifluxPage = 250
	// firstFetchPatience is how long a move waits for a server to fetch a feed.
	firstFetchPatience = 20 * time.Second
)

// A Miniflux is a running server with that API, and how to be let in: by Key,
// or else by a name and a password in its URL.
type Miniflux struct {
	URL, Key string
	// Progress, if set, is told of each feed that has been copied.
	Progress func(done, total int)
}

type minifluxFeed struct {
	ID        int64  `json:"id"`
	URL       string `json:"feed_url"`
	SiteURL   string `json:"site_url"`
	Title     string `json:"title"`
	Username  string `json:"username"`
	Password  string `json:"password"`
	Cookie    string `json:"cookie"`
	UserAgent string `json:"user_agent"`
	FullText  bool   `json:"crawler"`
	Selector  string `json:"scraper_rules"`
	Disabled  bool   `json:"disabled"`
	Muted     bool   `json:"hide_globally"`
	Category  struct {
		Title string `json:"title"`
		Muted bool   `json:"hide_globally"`
	} `json:"category"`
}

func (f *minifluxFeed) plan() store.Plan {
	p := store.Plan{Origin: store.Origin{URL: f.URL}, Folder: store.Placement{Title: f.Category.Title},
		Settings: store.Settings{OwnTitle: f.Title, Disabled: f.Disabled, Muted: f.Muted || f.Category.Muted}}
	p.Username, p.Password, p.Cookie, p.UserAgent, p.FullText = f.Username, f.Password, f.Cookie, f.UserAgent, f.FullText
	if page.CheckSelectors(f.Selector) == nil { // a bad one is not worth losing the feed for
		p.ArticleSelector = f.Selector
	}
	return p
}

type minifluxEntry struct {
	ID         int64     `json:"id"`
	Hash       string    `json:"hash"`
	Status     string    `json:"status"`
	Starred    bool      `json:"starred"`
	Title      string    `json:"title"`
	URL        string    `json:"url"`
	Comments   string    `json:"comments_url"`
	Author     string    `json:"author"`
	Content    string    `json:"content"`
	Published  time.Time `json:"published_at"`
	Keywords   []string  `json:"tags"`
	Enclosures []struct {
		URL    string `json:"url"`
		Type   string `json:"mime_type"`
		Length int64  `json:"size"`
	} `json:"enclosures"`
}

func (e *minifluxEntry) marked(id string) MarkedEntry {
	entry := feed.Entry{ID: id, Title: e.Title, Link: e.URL, Comments: e.Comments, Content: e.Content, Published: e.Published.UTC(),
		Authors: []feed.Person{{Name: e.Author}}, Categories: categoriesOf(e.Keywords)}
	for _, file := range e.Enclosures {
		entry.Enclosures = append(entry.Enclosures, feed.Enclosure(file))
	}
	return MarkedEntry{Entry: entry, Unread: e.Status == "unread", Starred: e.Starred}
}

// MoveIn copies an account's feeds, entries, stars and read marks from Miniflux,
// where it changes nothing. It can be repeated: what is here only gains marks.
func (u *User) MoveIn(ctx context.Context, from Miniflux) (MoveReport, error) {
	m, err := u.newMove(ctx)
	if err != nil {
		return MoveReport{}, err
	}
	var feeds []minifluxFeed
	if err := from.get(ctx, u.app.client, "/feeds", &feeds); err != nil {
		return m.report, err
	}
	for i, f := range feeds {
		id, err := m.subscription(ctx, f.plan())
		if err == nil && id != 0 {
			err = m.copyEntries(ctx, from, &f, id)
		}
		if err != nil {
			return m.report, err
		}
		if from.Progress != nil {
			from.Progress(i+1, len(feeds))
		}
	}
	return m.report, nil
}

// copyEntries pages by id, which skips nothing while the other server goes on working.
func (m *move) copyEntries(ctx context.Context, from Miniflux, theirs *minifluxFeed, subscription int64) (err error) {
	var ids map[string]string
	for after := int64(0); ; {
		var answer struct {
			Entries []minifluxEntry `json:"entries"`
		}
		path := fmt.Sprintf("/feeds/%d/entries?order=id&direction=asc&limit=%d&after_entry_id=%d", theirs.ID, minifluxPage, after)
		if err := from.get(ctx, m.app.client, path, &answer); err != nil {
			return err
		}
		// Miniflux keeps only a hash of an entry's id, so the feed's own entry is
		// recognized by its link. For want of one, Miniflux gives the site's.
		if ids == nil && slices.ContainsFunc(answer.Entries, func(e minifluxEntry) bool { return e.URL == theirs.SiteURL && e.Status != "removed" }) {
			if ids, err = m.idsByHash(ctx, subscription); err != nil {
				return err
			}
		}
		var entries []MarkedEntry
		before := after
		for _, e := range answer.Entries {
			if after = max(after, e.ID); e.ID > before && e.Status != "removed" {
				entries = append(entries, e.marked(ids[e.Hash]))
			}
		}
		if _, err := m.add(ctx, subscription, entries); err != nil || after == before {
			return err
		}
	}
}

// idsByHash returns the ids that a feed gives its entries, by their SHA-256. It
// waits for the feed's first fetch, unless no server seems to be running.
func (m *move) idsByHash(ctx context.Context, subscription int64) (map[string]string, error) {
	sub, err := m.Subscription(ctx, subscription)
	if err != nil {
		return nil, err
	}
	if sub.Source.CheckedAt.IsZero() && !m.alone {
		waiting, stop := context.WithTimeout(ctx, firstFetchPatience)
		defer stop()
		m.alone = errors.Is(m.app.store.Await(waiting, sub.Source.ID), context.DeadlineExceeded)
	}
	page, err := m.Items(ctx, store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: subscription}}, Brief: true})
	ids := map[string]string{}
	for _, item := range page.Items {
		ids[fmt.Sprintf("%x", sha256.Sum256([]byte(item.GUID)))] = item.GUID
	}
	return ids, err
}

func (from Miniflux) get(ctx context.Context, client *fetch.Client, path string, answer any) error {
	base := strings.TrimSuffix(strings.TrimRight(fetch.Complete(from.URL), "/"), "/v1")
	request := fetch.Request{URL: base + "/v1" + path, Accept: "application/json", Header: http.Header{}, MaxBytes: 1 << 30, Timeout: 2 * time.Minute}
	if from.Key != "" {
		request.Header.Set("X-Auth-Token", from.Key)
	}
	response, err := client.Do(ctx, request)
	switch status := fetch.Status(err); {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fault.Unreadable.Errorf("it refuses the key or the password, or got none; Miniflux makes a key under Settings, API Keys")
	case err != nil:
		return fault.Unreadable.Errorf("%w", err)
	}
	defer response.Close()
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return fault.Unreadable.Errorf("it does not answer as Miniflux does; give the server's address, without that of a page: %w", err)
	}
	return nil
}
