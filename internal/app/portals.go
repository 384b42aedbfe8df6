package app

import (
	"context"
	"errors"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// PublishAs moves subscriptions into the account's portal with the name. If
// there is none it makes one, of a new folder so that nothing else is published.
func (u *User) PublishAs(ctx context.Context, name string, subscriptions []int64) error {
	existing, err := u.app.store.PortalNamed(ctx, name)
	isNew := errors.Is(err, fault.NotFound)
	switch {
	case isNew:
	case err != nil:
		return err
	case existing.AccountID != u.ID:
		return fault.Conflict.Errorf("another account has a portal named %q", name)
	}
	return u.Together(ctx, func(u *User) (err error) {
		folder := store.Placement{ID: existing.Folder}
		if isNew {
			if folder.ID, err = u.newPortal(ctx, name); err != nil {
				return err
			}
		}
		for _, id := range subscriptions {
			if err := u.UpdateSubscription(ctx, id, func(p *store.Plan) error { p.Folder = folder; return nil }); err != nil {
				return err
			}
		}
		return nil
	})
}

func (u *User) newPortal(ctx context.Context, name string) (folder int64, err error) {
	made, err := u.CreateFolder(ctx, store.Folder{Title: name})
	if errors.Is(err, fault.Conflict) {
		return 0, fault.Conflict.Errorf("the folder %q exists and is not published: publish it in the reader's settings, or choose another name", name)
	} else if err != nil {
		return 0, err
	}
	return made.ID, u.EditPortal(ctx, made.ID, func(p *store.Portal) { p.Name = name })
}
