package app

import (
	"context"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Rewrite changes an item's title, its HTML or both, for this account alone.
func (u *User) Rewrite(ctx context.Context, id int64, title, html *string) (store.Item, error) {
	item, err := u.Item(ctx, id)
	if err != nil {
		return item, err
	}
	if title != nil {
		if item.Title = strings.TrimSpace(*title); item.Title == "" || len(item.Title) > maxField {
			return item, fault.Invalid.Errorf("a title must have from 1 to %d bytes", maxField)
		}
	}
	text := page.Text(item.HTML)
	if html != nil {
		body := page.Sanitize(*html, item.Link)
		item.HTML, text = body.HTML, body.Text
	}
	if err := u.ReplaceContent(ctx, id, u.app.store.Draft(identity.Keys{}, item.Content, text)); err != nil {
		return item, err
	}
	return u.Item(ctx, id)
}

// A MarkedEntry is an entry from elsewhere, with its marks.
type MarkedEntry struct {
	feed.Entry
	Unread, Starred bool
}

// ImportEntries adds entries to a subscription, for this account alone, and
// returns the item of each. One that is already there only takes the marks, and
// none comes again as new when the source lists it.
func (u *User) ImportEntries(ctx context.Context, subscription int64, entries []MarkedEntry) ([]store.Added, error) {
	sub, err := u.Subscription(ctx, subscription)
	if err != nil {
		return nil, err
	}
	preparer := harvest.NewPreparer(u.app.store, &feed.Head{Link: sub.SiteURL(), Language: sub.Source.Language})
	var all []store.Added
	for batch := range slices.Chunk(entries, 1000) {
		imports := make([]store.Import, len(batch))
		for i := range batch {
			e := &batch[i]
			imports[i] = store.Import{Draft: preparer.Draft(&e.Entry, harvest.Keys(&e.Entry)), Unread: e.Unread, Starred: e.Starred}
		}
		added, err := u.AddImports(ctx, subscription, imports)
		if err != nil {
			return all, err
		}
		all = append(all, added...)
	}
	return all, nil
}
