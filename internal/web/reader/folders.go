package reader

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// folder returns the folder that the address names. Its ID is 0 if it exists
// only as the start of other folders' titles, and it is then muted if they all are.
func (v *visit) folder() (store.Folder, error) {
	name, err := v.name()
	if err != nil {
		return store.Folder{}, err
	}
	all, err := v.user.Folders(v.ctx)
	if err != nil {
		return store.Folder{}, err
	}
	inside, muted := false, true
	for _, f := range all {
		if f.Title == name {
			return f, nil
		}
		if strings.HasPrefix(f.Title, name+"/") {
			inside, muted = true, muted && f.Muted
		}
	}
	if !inside {
		return store.Folder{}, fault.NotFound.Errorf("no such folder")
	}
	return store.Folder{Title: name, Muted: muted}, nil
}

func folderPage(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	return v.besideSources(v.view("folder", folder.Title, folder), folderPath(folder.Title))
}

func editFolder(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	var muted *bool // left as each inner folder has it, unless the box was changed
	if v.checked("muted") != folder.Muted {
		muted = new(!folder.Muted)
	}
	title := strings.TrimSpace(v.value("title"))
	if err := v.user.EditFolderTree(v.ctx, folder.Title, title, muted); err != nil {
		return err
	}
	return v.done(folderPath(title), notice{Text: "The folder is saved."})
}

func deleteFolder(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	if err := v.user.DissolveFolder(v.ctx, folder.ID); err != nil {
		return err
	}
	return v.done("/", notice{Text: "The folder is removed, and its feeds are kept."})
}
