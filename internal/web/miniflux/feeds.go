package miniflux

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type feed struct {
	ID           int64     `json:"id"`
	UserID       int64     `json:"user_id"`
	FeedURL      string    `json:"feed_url"`
	SiteURL      string    `json:"site_url"`
	Title        string    `json:"title"`
	Description  string    `json:"description"`
	Language     string    `json:"language"`
	CheckedAt    time.Time `json:"checked_at"`
	NextCheckAt  time.Time `json:"next_check_at"`
	ErrorMessage string    `json:"parsing_error_message"`
	ErrorCount   int       `json:"parsing_error_count"`
	UserAgent    string    `json:"user_agent"`
	Cookie       string    `json:"cookie"`
	Username     string    `json:"username"`
	Password     string    `json:"password"`
	Disabled     bool      `json:"disabled"`
	HideGlobally bool      `json:"hide_globally"`
	Crawler      bool      `json:"crawler"`
	ScraperRules string    `json:"scraper_rules"`
	Archive      bool      `json:"archive"`
	Category     category  `json:"category"`
	Icon         *feedIcon `json:"icon"`
	blanks
}

// blanks are fields that Sheaf has no use for, and that strict clients require.
type blanks struct {
	ETag            string `json:"etag_header"`
	LastModified    string `json:"last_modified_header"`
	RewriteRules    string `json:"rewrite_rules"`
	BlocklistRules  string `json:"blocklist_rules"`
	KeeplistRules   string `json:"keeplist_rules"`
	IgnoreHTTPCache bool   `json:"ignore_http_cache"`
	FetchViaProxy   bool   `json:"fetch_via_proxy"`
}

type feedIcon struct {
	FeedID int64 `json:"feed_id"`
	IconID int64 `json:"icon_id"`
	// Name follows [site.IconPath].
	Name string `json:"external_icon_id"`
}

// feedOfEntry is a feed without its credentials, as clients cache and share entries.
func (v view) feedOfEntry(s *store.Subscription) feed {
	source := &s.Source
	f := feed{
		ID: s.ID, UserID: v.account, FeedURL: source.URL, SiteURL: s.SiteURL(), Title: s.Title(), Description: s.Description(), Language: source.Language,
		CheckedAt: v.time(source.CheckedAt), NextCheckAt: v.time(source.DueAt), ErrorMessage: source.Failure, ErrorCount: source.Failures,
		UserAgent: source.UserAgent, Disabled: s.Disabled, HideGlobally: s.Muted,
		Crawler: source.FullText, ScraperRules: source.ArticleSelector, Archive: source.Archive, Category: v.category(&s.Folder),
	}
	if s.IconID != 0 {
		f.Icon = &feedIcon{s.ID, s.IconID, v.icons.Of(s.IconID)}
	}
	return f
}

func (v view) feed(s *store.Subscription) feed {
	f := v.feedOfEntry(s)
	f.Cookie, f.Username, f.Password = s.Source.Cookie, s.Source.Username, s.Source.Password
	return f
}

// subscription returns the feed that the path names.
func (c *call) subscription() (store.Subscription, error) {
	id, err := c.id("feed")
	if err != nil {
		return store.Subscription{}, err
	}
	return c.user.Subscription(c.ctx, id)
}

func listFeeds(c *call) error {
	scope, err := c.scope()
	if err != nil {
		return err
	}
	subs, err := c.user.Subscriptions(c.ctx, scope)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, each(subs, c.view.feed))
}

func getFeed(c *call) error {
	sub, err := c.subscription()
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, c.view.feed(&sub))
}

func deleteFeed(c *call) error {
	id, err := c.id("feed")
	if err != nil {
		return err
	}
	return c.done(c.user.Unsubscribe(c.ctx, id))
}

func refreshFeed(c *call) error {
	id, err := c.id("feed")
	if err != nil {
		return err
	}
	sub, err := c.user.RefreshNow(c.ctx, id)
	if err == nil && !sub.Disabled && sub.Source.Failure != "" {
		err = fault.Unreadable.Errorf("%s", sub.Source.Failure)
	}
	return c.done(err)
}

func refreshScope(c *call) error {
	scope, err := c.scope()
	if err != nil {
		return err
	}
	return c.done(c.user.Refresh(c.ctx, scope))
}

// getCounters writes its own JSON, as encoding/json sorts a map's keys by reflection.
func getCounters(c *call) error {
	counts, err := c.user.Counts(c.ctx)
	if err != nil {
		return err
	}
	out := append(make([]byte, 0, 32+16*len(counts)), `{"reads":`...)
	out = appendCounts(out, counts, func(n store.Count) int { return n.Total - n.Unread })
	out = appendCounts(append(out, `,"unreads":`...), counts, func(n store.Count) int { return n.Unread })
	c.w.Header().Set("Content-Type", "application/json")
	_, _ = c.w.Write(append(out, "}\n"...))
	return nil
}

// appendCounts adds an object with the numbers that are not zero, by feed.
func appendCounts(out []byte, counts []store.SubscriptionCount, number func(store.Count) int) []byte {
	out = append(out, '{')
	opening := `"`
	for _, count := range counts {
		if n := number(count.Count); n != 0 {
			out = strconv.AppendInt(append(out, opening...), count.SubscriptionID, 10)
			out = strconv.AppendInt(append(out, `":`...), int64(n), 10)
			opening = `,"`
		}
	}
	return append(out, '}')
}

type icon struct {
	ID       int64  `json:"id"`
	MimeType string `json:"mime_type"`
	// Data is a data URL without its scheme.
	Data string `json:"data"`
}

func getIcon(c *call) error {
	id, err := c.id("icon")
	if err != nil {
		return err
	}
	return c.replyIcon(id)
}

func getFeedIcon(c *call) error {
	sub, err := c.subscription()
	if err != nil {
		return err
	}
	return c.replyIcon(sub.IconID)
}

func (c *call) replyIcon(id int64) error {
	found, err := c.user.Icon(c.ctx, id)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, icon{found.ID, found.Type, found.Type + ";base64," + base64.StdEncoding.EncodeToString(found.Data)})
}
