package miniflux

import (
	"cmp"
	"context"
	"net/http"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type category struct {
	ID           int64  `json:"id"`
	Title        string `json:"title"`
	UserID       int64  `json:"user_id"`
	HideGlobally bool   `json:"hide_globally"`
	// Portal is the name under which it is published. Only the routes of categories set it and Registration.
	Portal       string             `json:"portal,omitempty"`
	Registration store.Registration `json:"registration,omitempty"`
	// These are set when counts are asked for.
	FeedCount   *int `json:"feed_count,omitempty"`
	TotalUnread *int `json:"total_unread,omitempty"`
}

func (v view) category(f *store.Folder) category {
	return category{ID: f.ID, Title: f.Title, UserID: v.account, HideGlobally: f.Muted}
}

func listCategories(c *call) error {
	folders, err := c.user.FolderSums(c.ctx)
	if err != nil {
		return err
	}
	portals, err := c.user.Portals(c.ctx)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, each(folders, func(f *store.FolderSum) category {
		listed := c.view.category(&f.Folder)
		listed.Portal, listed.Registration = portals[f.ID].Name, portals[f.ID].Registration
		if c.isSet("counts") {
			listed.FeedCount, listed.TotalUnread = &f.Subscriptions, &f.Unread
		}
		return listed
	}))
}

type categoryChange struct {
	Title        *string             `json:"title"`
	HideGlobally *bool               `json:"hide_globally"`
	Portal       *string             `json:"portal"`
	Registration *store.Registration `json:"registration"`
}

// save changes the folder with the id or, given 0, makes one.
func (change categoryChange) save(ctx context.Context, u *app.User, id int64) (f store.Folder, err error) {
	save := u.CreateFolder
	if id != 0 {
		if f, err = u.Folder(ctx, id); err != nil {
			return f, err
		}
		save = u.UpdateFolder
	}
	store.Assign(&f.Title, change.Title)
	store.Assign(&f.Muted, change.HideGlobally)
	return save(ctx, f)
}

// saveCategory makes a category, or changes the one that the path names, along with its portal.
func saveCategory(c *call) error {
	var body categoryChange
	scope, err := c.scope()
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	var folder store.Folder
	err = c.user.Together(c.ctx, func(u *app.User) (err error) {
		if folder, err = body.save(c.ctx, u, scope.FolderID); err != nil || body.Portal == nil && body.Registration == nil {
			return ifTaken(err, "category")
		}
		return u.EditPortal(c.ctx, folder.ID, func(p *store.Portal) {
			store.Assign(&p.Name, body.Portal)
			store.Assign(&p.Registration, body.Registration)
		})
	})
	if err != nil {
		return err
	}
	portals, err := c.user.Portals(c.ctx)
	if err != nil {
		return err
	}
	reply := c.view.category(&folder)
	reply.Portal, reply.Registration = portals[folder.ID].Name, portals[folder.ID].Registration
	return c.reply(http.StatusCreated, reply)
}

func deleteCategory(c *call) error {
	id, err := c.id("category")
	if err != nil {
		return err
	}
	return c.done(c.user.DeleteFolder(c.ctx, id))
}
