package miniflux

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// An access is how to fetch an address.
type access struct {
	UserAgent *string `json:"user_agent"`
	Cookie    *string `json:"cookie"`
	Username  *string `json:"username"`
	Password  *string `json:"password"`
}

func (a access) applyTo(o *store.Options) {
	store.Assign(&o.UserAgent, a.UserAgent)
	store.Assign(&o.Cookie, a.Cookie)
	store.Assign(&o.Username, a.Username)
	store.Assign(&o.Password, a.Password)
}

// A feedChange makes a feed, or changes those of its fields that are given.
type feedChange struct {
	FeedURL      *string `json:"feed_url"`
	SiteURL      *string `json:"site_url"`
	Title        *string `json:"title"`
	Description  *string `json:"description"`
	CategoryID   int64   `json:"category_id"`
	Disabled     *bool   `json:"disabled"`
	HideGlobally *bool   `json:"hide_globally"`
	Crawler      *bool   `json:"crawler"`
	ScraperRules *string `json:"scraper_rules"`
	Archive      *bool   `json:"archive"`
	access

	// These are refused rather than ignored, as a user would rely on them.
	RewriteRules    string `json:"rewrite_rules"`
	URLRewriteRules string `json:"urlrewrite_rules"`
	BlocklistRules  string `json:"blocklist_rules"`
	KeeplistRules   string `json:"keeplist_rules"`
	BlockRules      string `json:"block_filter_entry_rules"`
	KeepRules       string `json:"keep_filter_entry_rules"`
	ProxyURL        string `json:"proxy_url"`
}

func (f *feedChange) check() error {
	switch {
	case cmp.Or(f.RewriteRules, f.URLRewriteRules, f.BlocklistRules, f.KeeplistRules, f.BlockRules, f.KeepRules) != "":
		return fault.Invalid.Errorf("Sheaf does not take Miniflux's rewrite and filter rules; its own rules are set in the reader")
	case f.ProxyURL != "":
		return fault.Invalid.Errorf("a feed cannot have a proxy of its own; the server's is set with --proxy")
	case isBlank(f.FeedURL):
		return fault.Invalid.Errorf("the feed URL cannot be empty")
	case f.SiteURL != nil && *f.SiteURL != "" && !fetch.IsURL(*f.SiteURL):
		return fault.Invalid.Errorf("the site URL must begin with http:// or https://")
	}
	return nil
}

func isBlank(given *string) bool { return given != nil && strings.TrimSpace(*given) == "" }

// applyTo changes the plan of a subscription, which for a new one is zero.
func (f *feedChange) applyTo(p *store.Plan, sub *store.Subscription) {
	// Clients send back all that they were shown. Only a difference overrides the source.
	override := func(own, given *string, shown string) {
		if given != nil && *given != shown {
			*own = *given
		}
	}
	override(&p.OwnTitle, f.Title, sub.Title())
	override(&p.OwnSiteURL, f.SiteURL, sub.SiteURL())
	override(&p.OwnDescription, f.Description, sub.Description())
	p.Folder.ID = cmp.Or(f.CategoryID, p.Folder.ID)
	if f.FeedURL != nil {
		p.PointAt(*f.FeedURL)
	}
	store.Assign(&p.Disabled, f.Disabled)
	store.Assign(&p.Muted, f.HideGlobally)
	store.Assign(&p.FullText, f.Crawler)
	store.Assign(&p.ArticleSelector, f.ScraperRules)
	store.Assign(&p.Archive, f.Archive)
	f.access.applyTo(&p.Options)
}

func createFeed(c *call) error {
	body := feedChange{FeedURL: new("")}
	if err := cmp.Or(c.decode(&body), body.check()); err != nil {
		return err
	}
	var plan store.Plan
	body.applyTo(&plan, &store.Subscription{})
	sub, err := c.user.Subscribe(c.ctx, plan)
	if err != nil {
		return ifTaken(err, "feed")
	}
	return c.reply(http.StatusCreated, map[string]int64{"feed_id": sub.ID})
}

func updateFeed(c *call) error {
	var body feedChange
	old, err := c.subscription()
	if err := cmp.Or(err, c.decode(&body), body.check()); err != nil {
		return err
	}
	if isBlank(body.Title) {
		return fault.Invalid.Errorf("the feed title cannot be empty")
	}
	sub, err := c.user.Edit(c.ctx, old.ID, func(p *store.Plan) { body.applyTo(p, &old) })
	if err != nil {
		return ifTaken(err, "feed")
	}
	return c.reply(http.StatusCreated, c.view.feed(&sub))
}

type discovery struct {
	URL string `json:"url"`
	access
}

type offer struct {
	URL   string        `json:"url"`
	Title string        `json:"title"`
	Type  discover.Kind `json:"type"`
}

func discoverFeeds(c *call) error {
	var body discovery
	if err := c.decode(&body); err != nil {
		return err
	}
	origin := store.Origin{URL: body.URL}
	body.applyTo(&origin.Options)
	found, err := c.user.Discover(c.ctx, origin)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return fault.NotFound
	}
	return c.reply(http.StatusOK, each(found, func(r *discover.Result) offer { return offer{r.URL, cmp.Or(r.Title, r.URL), r.Kind} }))
}

type importReport struct {
	Message  string   `json:"message"`
	Added    int      `json:"added"`
	Existing int      `json:"existing"`
	Refused  []string `json:"refused"`
}

func importList(c *call) error {
	site.AllowUpload(c.w, c.r)
	report, err := c.user.ImportList(c.ctx, c.r.Body)
	if err != nil {
		return err
	}
	refused := each(report.Refused, func(err *error) string { return (*err).Error() })
	return c.reply(http.StatusCreated, importReport{"Feeds imported successfully", report.Added, report.Existing, refused})
}

func exportList(c *call) error {
	return c.site.Stream(c.w, c.r, "text/xml; charset=utf-8", func() error { return c.user.ExportList(c.ctx, c.w) })
}
