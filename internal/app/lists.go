package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/format/ocs"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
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
	plans, cut, err := readList(r)
	if err != nil {
		return report, err
	}
	if cut {
		report.Refused = append(report.Refused, errors.New("the list is cut off, so its last feeds may be missing"))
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

func readList(r io.Reader) (plans []store.Plan, cut bool, err error) {
	var format feed.Format
	editions := ocs.Choice{}
	for event, err := range sheaf.Events(r, sheaf.WithLimits(feed.Limits{Decompressed: fetch.DefaultMaxBytes})) {
		if err != nil {
			return nil, false, fault.Invalid.Errorf("the list cannot be read: %w", err)
		}
		switch event := event.(type) {
		case *feed.Head:
			if format = event.Format; format != feed.OPML && format != feed.OCS {
				return nil, false, fault.Invalid.Errorf("this is %s, and not a list of feeds in OPML or OCS", format)
			}
		case *feed.Problem:
			cut = cut || event.Code == feed.Truncated
		case *feed.Entry:
			if event.Feed != "" && (format != feed.OCS || editions.Takes(event)) {
				plans = append(plans, planOf(event, format))
			}
			if len(plans) > maxListed {
				return nil, false, fault.Invalid.Errorf("a list may have at most %d feeds", maxListed)
			}
		}
	}
	return plans, cut, nil
}

// reachAttr is the attribute of an outline that holds a [store.Reach] as JSON.
const reachAttr = "sheafReach"

func planOf(listed *feed.Entry, format feed.Format) store.Plan {
	plan := store.Plan{Origin: store.Origin{URL: listed.Feed}, Settings: store.Settings{OwnSiteURL: listed.Link}}
	if listed.Title != listed.Feed { // which is what exporters write for want of one
		plan.OwnTitle = listed.Title
	}
	if format == feed.OPML && len(listed.Categories) > 0 { // those of OCS are subjects
		plan.Folder.Title = listed.Categories[0].Term
	}
	if listed.Listing != nil {
		for _, attr := range listed.Listing.Attrs {
			if attr.Name == reachAttr {
				_ = json.Unmarshal([]byte(attr.Value), &plan.Reach) // a damaged one leaves a plain subscription
			}
		}
	}
	return plan
}

// ExportList writes the subscriptions as OPML, without their credentials.
func (u *User) ExportList(ctx context.Context, w io.Writer) error {
	subs, err := u.Subscriptions(ctx, store.Scope{})
	if err != nil {
		return err
	}
	list := &feed.Feed{Head: feed.Head{Title: "Subscriptions"}}
	for i := range subs {
		list.Add(outlineOf(&subs[i]))
	}
	// With the slash, a folder's own folders follow it directly.
	slices.SortStableFunc(list.Entries, func(a, b *feed.Entry) int { return strings.Compare(a.Categories[0].Term+"/", b.Categories[0].Term+"/") })
	_, err = sheaf.Write(w, feed.OPML, list.Events())
	return err
}

// outlineOf is the reverse of planOf.
func outlineOf(s *store.Subscription) *feed.Entry {
	listed := &feed.Entry{Title: s.Title(), Feed: s.Source.URL, Link: s.SiteURL(), Summary: markup.Escape(s.Description()),
		Categories: []feed.Category{{Term: s.Folder.Title}}}
	if reach := s.Source.Reach; reach != (store.Reach{}) {
		text, _ := json.Marshal(reach) // plain data cannot fail
		listed.Listing = &feed.Listing{Attrs: []feed.Attr{{Name: reachAttr, Value: string(text)}}}
	}
	return listed
}
