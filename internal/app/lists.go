package app

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/markup"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// maxListed is the most feeds in one import.
const maxListed = 100_000

// An ImportReport says what became of the feeds in a list.
type ImportReport struct {
	Added, Existing int
	// Refused says why each of the others was passed over.
	Refused []error
}

func (r *ImportReport) count(plan store.Plan, result Subscribed) {
	switch {
	case result.Err != nil:
		r.Refused = append(r.Refused, fmt.Errorf("%.200s: %w", fetch.Redact(plan.URL), result.Err))
	case result.Existed:
		r.Existing++
	default:
		r.Added++
	}
}

// ImportList subscribes to the feeds of an OPML or OCS document, in its folders.
// They are fetched at once, but it does not wait for that.
func (u *User) ImportList(ctx context.Context, r io.Reader) (report ImportReport, err error) {
	plans, err := readList(r)
	if err != nil {
		return report, err
	}
	// A commit for each part lets other writes in between.
	for part := range slices.Chunk(plans, 1000) {
		results, err := u.SubscribeAll(ctx, part)
		if err != nil {
			return report, err
		}
		for i, result := range results {
			report.count(part[i], result)
		}
	}
	return report, nil
}

func readList(r io.Reader) (plans []store.Plan, err error) {
	var format feed.Format
	for event, err := range sheaf.Events(r) {
		if err != nil {
			return nil, fault.Invalid.Errorf("the list cannot be read: %w", err)
		}
		switch event := event.(type) {
		case *feed.Head:
			if format = event.Format; format != feed.OPML && format != feed.OCS {
				return nil, fault.Invalid.Errorf("this is %s, and not a list of feeds in OPML or OCS", format)
			}
		case *feed.Entry:
			if event.Feed != "" {
				plans = append(plans, planOf(event, format))
			}
			if len(plans) > maxListed {
				return nil, fault.Invalid.Errorf("a list may have at most %d feeds", maxListed)
			}
		}
	}
	return plans, nil
}

func planOf(listed *feed.Entry, format feed.Format) store.Plan {
	plan := store.Plan{Origin: store.Origin{URL: listed.Feed}, Settings: store.Settings{OwnSiteURL: listed.Link}}
	if listed.Title != listed.Feed { // which is what exporters write for want of one
		plan.OwnTitle = listed.Title
	}
	if format == feed.OPML && len(listed.Categories) > 0 { // those of OCS are subjects
		plan.Folder.Title = listed.Categories[0].Term
	}
	return plan
}

// ExportList writes the subscriptions as OPML, without their credentials.
func (u *User) ExportList(ctx context.Context, w io.Writer) error {
	subs, err := u.Subscriptions(ctx, store.Scope{})
	if err != nil {
		return err
	}
	_, err = sheaf.Write(w, feed.OPML, ListOf("Subscriptions", subs).Events())
	return err
}

// ListOf returns subscriptions as a list of feeds, folder by folder.
func ListOf(title string, subs []store.Subscription) *feed.Feed {
	list := &feed.Feed{Head: feed.Head{Title: title}}
	for i := range subs {
		s := &subs[i]
		list.Add(&feed.Entry{Title: s.Title(), Feed: s.Source.URL, Link: s.SiteURL(), Summary: markup.Escape(s.Description()),
			Categories: []feed.Category{{Term: s.Folder.Title}}})
	}
	// With the slash, a folder's own folders follow it directly.
	path := func(e *feed.Entry) string { return e.Categories[0].Term + "/" }
	slices.SortStableFunc(list.Entries, func(a, b *feed.Entry) int { return strings.Compare(path(a), path(b)) })
	return list
}
