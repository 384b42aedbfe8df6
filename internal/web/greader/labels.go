package greader

import (
	"errors"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A label is a folder or, if none has its name, a tag on items.
type label struct {
	ID   string `json:"id"`
	Name string `json:"label,omitempty"`
	Type string `json:"type,omitempty"`
}

func folderLabel(f store.Folder) label { return label{labelPrefix + f.Title, f.Title, "folder"} }

// folderLabels returns those of the account's folders, by id.
func (c *call) folderLabels() (map[int64]label, error) {
	folders, err := c.user.Folders(c.ctx)
	labels := make(map[int64]label, len(folders))
	for _, f := range folders {
		labels[f.ID] = folderLabel(f)
	}
	return labels, err
}

func listLabels(c *call) error {
	folders, err := c.user.Folders(c.ctx)
	if err != nil {
		return err
	}
	tags, err := c.user.Tags(c.ctx)
	if err != nil {
		return err
	}
	labels, isFolder := []label{{ID: starred}}, map[string]bool{}
	for _, folder := range folders {
		labels, isFolder[folder.Title] = append(labels, folderLabel(folder)), true
	}
	for _, tag := range tags {
		if !isFolder[tag.Name] {
			labels = append(labels, label{labelPrefix + tag.Name, tag.Name, "tag"})
		}
	}
	return c.reply(map[string][]label{"tags": labels})
}

func renameLabel(c *call) error {
	old, name := labelOf(c.form.Get("s")), labelOf(c.form.Get("dest"))
	folder, err := c.user.FolderTitled(c.ctx, old)
	if errors.Is(err, fault.NotFound) {
		err = c.user.RenameTag(c.ctx, old, name)
	} else if err == nil {
		folder.Title = name
		_, err = c.user.UpdateFolder(c.ctx, folder)
	}
	return c.done(err)
}

// removeLabels keeps the feeds of a folder, and the items of a tag.
func removeLabels(c *call) error {
	streams, err := c.streams()
	if err != nil {
		return err
	}
	return c.together(func(c *call) error {
		for _, stream := range streams {
			folder, err := c.user.FolderTitled(c.ctx, labelOf(stream))
			if errors.Is(err, fault.NotFound) {
				err = c.user.DeleteTag(c.ctx, labelOf(stream))
			} else if err == nil {
				err = c.user.DissolveFolder(c.ctx, folder.ID)
			}
			if err != nil && !errors.Is(err, fault.NotFound) {
				return err
			}
		}
		return nil
	})
}
