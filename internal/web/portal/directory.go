package portal

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// withAddresses is cached for an answer that gives the members' addresses.
func withAddresses(answer func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if err := v.FindAddresses(v.ctx); err != nil {
			return err
		}
		return cached(answer)(v)
	}
}

// listed is a member in a list. One whose address is not public gets that of
// its feed on the portal, so that the list still works in a reader.
func (v *visit) listed(m *portal.Member) *feed.Entry {
	return &feed.Entry{Title: m.Title, Link: m.Site, Feed: cmp.Or(m.Address, v.URL("feed.atom")+v.Of(m))}
}

func sources(v *visit) error {
	list := &feed.Feed{Head: *v.Head(v.URL(""), v.URL("sources.opml"))}
	for _, m := range v.Members {
		e := v.listed(m)
		e.Summary, e.Language = markup.Escape(m.Description), m.Language
		if m.Category != "" {
			e.Categories = []feed.Category{{Term: m.Category}}
		}
		list.Entries = append(list.Entries, e)
	}
	return v.send(feed.OPML, list.Events())
}

// changes lists the members that have entries, by when their newest arrived.
func changes(v *visit) error {
	list := &feed.Feed{Head: *v.Head(v.URL(""), v.URL("changes.xml"))}
	for _, m := range v.Members {
		if m.Entries > 0 {
			e := v.listed(m)
			e.Updated = m.ChangedAt.Truncate(time.Second)
			list.Entries = append(list.Entries, e)
		}
	}
	slices.SortStableFunc(list.Entries, func(a, b *feed.Entry) int { return b.Updated.Compare(a.Updated) })
	return v.send(feed.WeblogChanges, list.Events())
}

// joining is the page on which a site asks to join.
type joining struct {
	// Address is what was typed, and Problem why that was not taken.
	Address, Problem string
	*portal.Application
}

// TakesPings reports whether a site's first ping counts as asking to join.
func (v *visit) TakesPings() bool { return v.Registration == store.ByPing }

func joinPage(v *visit) error {
	if v.Registration == store.Closed {
		return fault.NotFound.Errorf("this portal takes no registrations")
	}
	if v.r.Method != http.MethodPost {
		return render(v, "join", joining{})
	}
	if err := v.r.ParseForm(); err != nil {
		return fault.Invalid.Errorf("the form cannot be read: %w", err)
	}
	page := joining{Address: v.r.PostFormValue("url")}
	application, err := v.Apply(v.ctx, v.site.Client(v.r).Address, page.Address)
	if err != nil {
		v.status, page.Problem = v.site.Explain(v.r, err)
	} else {
		page.Application = application
	}
	return render(v, "join", page)
}
