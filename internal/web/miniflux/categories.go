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
	// Portal is the name under which it is published. Only the routes of categories set it.
	Portal string `json:"portal,omitempty"`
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
		if listed.Portal = portals[f.ID].Name; c.isSet("counts") {
			listed.FeedCount, listed.TotalUnread = &f.Subscriptions, &f.Unread
		}
		return listed
	}))
}

type categoryChange struct {
	Title        *string `json:"title"`
	HideGlobally *bool   `json:"hide_globally"`
	Portal       *string `json:"portal"`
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
	return replyCategory(c, folder, body.Portal)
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
	return replyCategory(c, folder, body.Portal)
}

// replyCategory answers with a folder, once it is published under a name if one is given.
func replyCategory(c *call, folder store.Folder, portal *string) error {
	if portal != nil {
		if err := c.user.EditPortal(c.ctx, folder.ID, func(p *store.Portal) { p.Name = *portal }); err != nil {
			return err
		}
	}
	portals, err := c.user.Portals(c.ctx)
	if err != nil {
		return err
	}
	reply := c.view.category(&folder)
	reply.Portal = portals[folder.ID].Name
	return c.reply(http.StatusCreated, reply)
}

func deleteCategory(c *call) error {
	id, err := c.id("category")
	if err != nil {
		return err
	}
	return c.done(c.user.DeleteFolder(c.ctx, id))
}
