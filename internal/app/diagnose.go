package app

import (
	"context"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
)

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
