package app

import (
	"context"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Preview shows what subscribing to any address would bring, with its selectors
// and patterns applied.
func (u *User) Preview(ctx context.Context, origin store.Origin) (*harvest.Preview, error) {
	plan := store.Plan{Origin: origin}
	if err := vet(&plan); err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	preview, err := harvest.Look(ctx, u.app.client, plan.Origin)
	return preview, unreadable(err)
}

// Discover returns what the site at an address publishes, best first; with
// kinds, only those.
func (u *User) Discover(ctx context.Context, origin store.Origin, kinds ...discover.Kind) ([]discover.Result, error) {
	plan := store.Plan{Origin: origin}
	if err := vet(&plan); err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	found, err := discover.Site(ctx, u.app.client.Session(harvest.Request(plan.Origin, plan.URL)), plan.URL, kinds...)
	return found, unreadable(err)
}

// Diagnose returns what the validator finds in a subscription's document as it is now.
func (u *User) Diagnose(ctx context.Context, id int64) (*feed.Report, error) {
	sub, err := u.Subscription(ctx, id)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	report, err := harvest.Diagnose(ctx, u.app.client, sub.Source.Origin)
	return report, unreadable(err)
}

// Article returns the full text at an item's link as safe HTML, and stores nothing.
func (u *User) Article(ctx context.Context, id int64) (string, error) {
	item, err := u.Item(ctx, id)
	if err != nil {
		return "", err
	}
	sub, err := u.Subscription(ctx, item.SubscriptionID)
	if err != nil {
		return "", err
	}
	if item.Link == "" {
		return "", fault.Unreadable.Errorf("this entry has no link")
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	article, err := harvest.Article(ctx, u.app.client, sub.Source.Origin, item.Link)
	return article.HTML, unreadable(err)
}

// FullText puts an item's [User.Article] in place of its body, for this account alone.
func (u *User) FullText(ctx context.Context, id int64) (store.Item, error) {
	html, err := u.Article(ctx, id)
	if err != nil {
		return store.Item{}, err
	}
	return u.Rewrite(ctx, id, nil, &html)
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return fault.Unreadable.Errorf("%w", err)
}

// vetReach checks patterns and selectors, and gives equal ones one spelling.
func vetReach(r *store.Reach) error {
	s := &r.Selectors
	for _, field := range []*string{&r.Include, &r.Exclude, &r.ArticleSelector, &s.Item, &s.Title, &s.Link, &s.Date, &s.Summary} {
		if *field = strings.TrimSpace(strings.ReplaceAll(*field, "\r\n", "\n")); len(*field) > maxField {
			return fault.Invalid.Errorf("patterns and selectors may have at most %d bytes", maxField)
		}
	}
	_, err := pattern.Compile(r.Include, r.Exclude)
	if err == nil {
		err = page.CheckSelectors(r.ArticleSelector, s.Item, s.Title, s.Link, s.Date, s.Summary)
	}
	if err != nil {
		return fault.Invalid.Errorf("%w", err)
	}
	return nil
}
