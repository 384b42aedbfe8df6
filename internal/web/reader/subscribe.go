package reader

import (
	"cmp"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A planForm is the fields that subscribing and a feed's settings share.
type planForm struct {
	store.Plan
	Folders []store.Folder
	// HasSecrets says that a password or a cookie is stored. Neither is ever shown.
	HasSecrets bool
}

// Shown returns a folder's title, or nothing for the default one, whose feeds stand outside the folders.
func (planForm) Shown(folder string) string {
	if folder == store.DefaultFolder {
		return ""
	}
	return folder
}

// Unusual reports whether any of the fields that are folded away is in use.
func (f planForm) Unusual() bool {
	usual := store.Reach{Archive: f.Archive, FullText: f.FullText}
	return f.Reach != usual || f.HasCredentials() || f.HasSecrets || f.UserAgent != ""
}

// readPlan copies the shared fields into a plan. A blank secret keeps the plan's own.
func (v *visit) readPlan(p *store.Plan) {
	p.PointAt(v.value("url"))
	p.OwnTitle = v.value("title")
	p.Folder = store.Placement{Title: cmp.Or(strings.TrimSpace(v.value("folder")), store.DefaultFolder)}
	if v.checked("forget") {
		p.Password, p.Cookie = "", ""
	}
	p.Username, p.UserAgent = v.value("username"), v.value("agent")
	p.Password, p.Cookie = cmp.Or(v.value("secret"), p.Password), cmp.Or(v.value("cookie"), p.Cookie)
	p.Reach = store.Reach{
		Archive: v.checked("archive"), FullText: v.checked("full-text"), Scrape: v.checked("scrape"),
		Include: v.value("include"), Exclude: v.value("exclude"), ArticleSelector: v.value("article"),
		Selectors: page.Selectors{Item: v.value("item"), Title: v.value("item-title"), Link: v.value("item-link"), Date: v.value("item-date"), Summary: v.value("item-summary")},
	}
}

type subscribing struct {
	planForm
	Preview *harvest.Preview
	// Bookmarklet leads from any page to this one.
	Bookmarklet template.URL
}

// IsOwnList reports whether an offer is the page's own list of items.
func (subscribing) IsOwnList(kind discover.Kind) bool { return kind == harvest.OwnList }

// typedPlan returns the plan in the form. A phone's "share" may put the address among other text.
func (v *visit) typedPlan() (p store.Plan) {
	if v.r.Method == http.MethodPost {
		v.readPlan(&p)
		return p
	}
	p.URL, p.Folder.Title = v.value("url"), v.value("folder")
	for word := range strings.FieldsSeq(v.value("text")) {
		if p.URL == "" && fetch.IsURL(word) {
			p.URL = word
		}
	}
	return p
}

// subscribePage fetches nothing, since any site can link to it with an address filled in.
func subscribePage(v *visit) error { return showSubscribing(v, v.typedPlan(), nil) }

func showSubscribing(v *visit, plan store.Plan, preview *harvest.Preview) error {
	folders, err := v.user.Folders(v.ctx)
	if err != nil {
		return err
	}
	target, err := json.Marshal(v.site.URL(v.r, "/subscribe?url="))
	if err != nil {
		return err
	}
	bookmarklet := template.URL("javascript:void(location.href=" + string(target) + "+encodeURIComponent(location.href))")
	return v.besideSources(v.view("subscribe", "Subscribe", subscribing{planForm{Plan: plan, Folders: folders}, preview, bookmarklet}), "/subscribe")
}

// previewSubscription shows what the typed address leads to, or the offer that was picked from that.
func previewSubscription(v *visit) error {
	plan := v.typedPlan()
	if kind, offered, ok := strings.Cut(v.value("offer"), " "); ok {
		plan.PointAt(offered)
		plan.Scrape = kind == string(harvest.OwnList)
	}
	preview, err := v.user.Preview(v.ctx, plan.Origin)
	if err != nil {
		return err
	}
	return showSubscribing(v, plan, preview)
}

func subscribe(v *visit) error {
	s, err := v.user.Subscribe(v.ctx, v.typedPlan())
	if err != nil {
		return err
	}
	return v.done(feedPath(s.ID), notice{Text: "You are subscribed."})
}
