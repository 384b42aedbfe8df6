package miniflux

import (
	"cmp"
	"net/http"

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

func (change categoryChange) appliedTo(f store.Folder) store.Folder {
	store.Assign(&f.Title, change.Title)
	store.Assign(&f.Muted, change.HideGlobally)
	return f
}

func createCategory(c *call) error {
	var body categoryChange
	if err := c.decode(&body); err != nil {
		return err
	}
	folder, err := c.user.CreateFolder(c.ctx, body.appliedTo(store.Folder{}))
	if err != nil {
		return ifTaken(err, "category")
	}
	return replyCategory(c, folder, body)
}

func updateCategory(c *call) error {
	id, err := c.id("category")
	if err != nil {
		return err
	}
	var body categoryChange
	folder, err := c.user.Folder(c.ctx, id)
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	if folder, err = c.user.UpdateFolder(c.ctx, body.appliedTo(folder)); err != nil {
		return ifTaken(err, "category")
	}
	return replyCategory(c, folder, body)
}

// replyCategory answers with a folder, once any change to its portal is made.
func replyCategory(c *call, folder store.Folder, change categoryChange) error {
	if change.Portal != nil || change.Registration != nil {
		err := c.user.EditPortal(c.ctx, folder.ID, func(p *store.Portal) {
			store.Assign(&p.Name, change.Portal)
			store.Assign(&p.Registration, change.Registration)
		})
		if err != nil {
			return err
		}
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
