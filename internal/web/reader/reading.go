package reader

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// pageLength is how many entries a list loads at a time.
	pageLength = 50
	// facetLength is how many values of each facet are offered.
	facetLength = 6
)

// A listPane is a page of a list, or of a search in it.
type listPane struct {
	list
	app.Listing
	Clock       clock
	Preferences store.Preferences
	// Text is what was searched for, and ByDate says that it was not by relevance.
	Text   string
	ByDate bool
	// Self is the pane's own address, and Following that of its next page.
	Self, Following string
	// Before is above the id of every item that the account had when the list was drawn.
	Before int64
	// Open is the entry beside the list.
	Open        int64
	Refinements []facet
	Progress    store.Progress
	// HasFeeds is false for an account that has yet to subscribe to anything.
	HasFeeds bool
}

// A facet offers ways to narrow a search.
type facet struct {
	Name   string
	Values []refinement
}

// A refinement is the text of a narrower search.
type refinement struct {
	Label, Text string
	Count       int
}

// readingPage shows a list and, with ?entry=, one of its entries; or one pane of that.
func readingPage(v *visit, l list) error {
	pane, open := v.value("pane"), v.number("entry")
	var panes struct {
		List  *listPane
		Entry *entryPane
	}
	var err error
	if open != 0 && (pane == "" || pane == "entry") {
		panes.Entry, err = v.entryPane(open)
		if err != nil && (pane != "" || !errors.Is(err, fault.NotFound)) {
			return err
		}
	}
	if pane == "entry" {
		return v.pane("entry", panes.Entry)
	}
	if panes.List, err = v.listPane(l); err != nil {
		return err
	}
	if pane == "list" || pane == "rows" {
		return v.pane(pane, panes.List)
	}
	view := v.view("reading", l.Title, panes)
	switch {
	case panes.Entry != nil:
		view.Title = panes.Entry.Title
	case v.r.URL.Path == "/sources":
		view.Pane = "sources"
	default:
		view.Pane = "list"
	}
	return v.besideSources(view, l.Path)
}

func (v *visit) listPane(l list) (*listPane, error) {
	p := &listPane{list: l, Clock: v.clock, Text: l.text(v), Self: l.Path, Open: v.number("entry"), ByDate: l.Saved != nil || v.value("order") == "date"}
	if l.Saved == nil && p.Text != "" {
		p.Self = address(l.Path, "q", p.Text, "order", v.value("order"))
	}
	var err error
	if p.Preferences, err = v.user.Preferences(v.ctx); err != nil {
		return nil, err
	}
	// Taken before the list is read, so that "mark all read" never covers what was not there to see.
	latest, err := v.user.LastItemID(v.ctx)
	if err != nil {
		return nil, err
	}
	p.Before, p.HasFeeds = latest+1, true
	s, err := p.search(v)
	if err != nil {
		return nil, err
	}
	if p.Listing, err = v.user.List(v.ctx, s); err != nil {
		return nil, err
	}
	p.Refinements = refinements(p.Text, p.Total, p.Facets)
	if p.More && p.Text == "" {
		p.Following = address(p.Self, "from", p.Next.String())
	} else if p.More {
		p.Following = address(p.Self, "offset", strconv.Itoa(s.Offset+s.Limit))
	}
	if l.Feed != nil {
		p.Progress, err = v.user.Progress(v.ctx, l.Feed.ID)
	} else if latest == 0 {
		var feeds int
		feeds, err = v.user.SubscriptionCount(v.ctx)
		p.HasFeeds = feeds > 0
	}
	return p, err
}

// search returns the request for the pane's page.
func (p *listPane) search(v *visit) (s store.Search, err error) {
	s = store.Search{Text: p.Text, Ordered: p.ByDate, Query: store.Query{Filter: p.filter, Limit: pageLength}}
	if p.Text != "" {
		s.Offset = int(min(v.number("offset"), 1<<30))
		s.Facets, s.Near = s.Offset == 0 && p.Saved == nil, s.Offset == 0
		return s, nil
	}
	s.Ascending = p.Preferences.OldestFirst
	if p.Preferences.HideRead && p.MayHideRead() {
		s.Unread = new(true)
	}
	s.From, err = store.ParseCursor(v.value("from"))
	return s, err
}

// Link is the address of an entry beside this list.
func (p *listPane) Link(id int64) string { return address(p.Self, "entry", decimal(id)) }

// refinements words a search's facets in the query language. A value that all the hits share narrows nothing.
func refinements(text string, total int, facets search.Facets) (all []facet) {
	add := func(name, label, term string, count int) {
		if count == total {
			return
		}
		if len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, facet{Name: name})
		}
		if f := &all[len(all)-1]; len(f.Values) < facetLength {
			f.Values = append(f.Values, refinement{label, text + " " + term, count})
		}
	}
	for _, c := range facets.Sites {
		add("Site", c.Value, "site:"+c.Value, c.Count)
	}
	for _, c := range facets.Languages {
		add("Language", c.Value, "lang:"+c.Value, c.Count)
	}
	for _, c := range facets.Years {
		add("Year", strconv.Itoa(c.Value), fmt.Sprintf("after:%d before:%d", c.Value, c.Value+1), c.Count)
	}
	for _, c := range facets.Keywords {
		add("Keyword", c.Value, keywordQuery(c.Value), c.Count)
	}
	return all
}

func keywordQuery(keyword string) string {
	return `tag:"` + strings.ReplaceAll(keyword, `"`, " ") + `"`
}

// savePreferences changes those that the form has a field for.
func savePreferences(v *visit) error {
	hide, order := v.value("read"), v.value("order")
	speed, _ := strconv.ParseFloat(v.value("speed"), 64)
	err := v.user.EditPreferences(v.ctx, func(p *store.Preferences) {
		if hide != "" {
			p.HideRead = hide == "hide"
		}
		if order != "" {
			p.OldestFirst = order == "oldest"
		}
		if slices.Contains(speeds(), speed) {
			p.Speed = speed
		}
	})
	if err != nil {
		return err
	}
	return v.back(notice{})
}
