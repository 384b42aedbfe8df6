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
	folder := existing.Folder
	switch {
	case errors.Is(err, fault.NotFound):
		if folder, err = u.newPortal(ctx, name); err != nil {
			return err
		}
	case err != nil:
		return err
	case existing.AccountID != u.ID:
		return fault.Conflict.Errorf("another account has a portal named %q", name)
	}
	for _, id := range subscriptions {
		err := u.UpdateSubscription(ctx, id, func(p *store.Plan) error {
			p.Folder = store.Placement{ID: folder}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *User) newPortal(ctx context.Context, name string) (folder int64, err error) {
	if err := store.CheckPortalName(name); err != nil {
		return 0, err
	}
	made, err := u.CreateFolder(ctx, store.Folder{Title: name})
	if errors.Is(err, fault.Conflict) {
		return 0, fault.Conflict.Errorf("the folder %q exists and is not published: publish it in the reader's settings, or choose another name", name)
	} else if err != nil {
		return 0, err
	}
	return made.ID, u.EditPortal(ctx, made.ID, func(p *store.Portal) { p.Name = name })
}
