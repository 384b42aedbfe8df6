package store

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// DefaultFolder is the title of the folder that an account starts with.
const DefaultFolder = "All"

// MaxTitle is the most characters in a folder's title.
const MaxTitle = 500

// A Folder groups subscriptions. Folders nest by their titles: "News/World" is
// inside "News", whether or not that exists.
type Folder struct {
	ID    int64
	Title string
	// Muted keeps its entries out of lists that ask for [Filter.Unmuted].
	Muted bool
}

func (f *Folder) fields() row { return row{&f.ID, &f.Title, &f.Muted} }

const selectFolders = "SELECT id, title, muted FROM folders WHERE account_id = $1 "

func folderTitle(title string) (string, error) {
	switch title = strings.TrimSpace(title); {
	case title == "":
		return "", fault.Invalid.Errorf("a folder needs a title")
	case utf8.RuneCountInString(title) > MaxTitle:
		return "", fault.Invalid.Errorf("a folder's title may have at most %d characters", MaxTitle)
	}
	return title, nil
}

// Folders returns the account's folders by title.
func (l *Library) Folders(ctx context.Context) ([]Folder, error) {
	folders, err := list(l.read(ctx), (*Folder).fields, selectFolders+"ORDER BY id", l.account)
	sortByTitle(folders, func(f *Folder) string { return f.Title })
	return folders, err
}

// Folder returns the folder with the id.
func (l *Library) Folder(ctx context.Context, id int64) (Folder, error) {
	return l.folder(l.read(ctx), id)
}

func (l *Library) folder(c conn, id int64) (f Folder, err error) {
	err = c.get(selectFolders+"AND id = $2", l.account, id).find("folder", f.fields()...)
	return f, err
}

// FolderTitled returns the folder with exactly that title.
func (l *Library) FolderTitled(ctx context.Context, title string) (f Folder, err error) {
	err = l.read(ctx).get(selectFolders+"AND title = $2", l.account, strings.TrimSpace(title)).find("folder", f.fields()...)
	return f, err
}

// CreateFolder adds a folder and returns it with its id.
func (l *Library) CreateFolder(ctx context.Context, f Folder) (_ Folder, err error) {
	if f.Title, err = folderTitle(f.Title); err != nil {
		return f, err
	}
	err = l.write(ctx, func(tx *tx) error {
		return tx.get("INSERT INTO folders (account_id, title, muted) VALUES ($1, $2, $3) RETURNING id", l.account, f.Title, f.Muted).scan(&f.ID)
	})
	return f, orTaken(err, "there is already a folder titled %q", f.Title)
}

// UpdateFolder renames or mutes a folder, and returns it as stored.
func (l *Library) UpdateFolder(ctx context.Context, f Folder) (_ Folder, err error) {
	if f.Title, err = folderTitle(f.Title); err != nil {
		return f, err
	}
	err = l.write(ctx, func(tx *tx) error {
		return tx.changeOne("folder", "UPDATE folders SET title = $3, muted = $4 WHERE account_id = $1 AND id = $2", l.account, f.ID, f.Title, f.Muted)
	})
	return f, orTaken(err, "there is already a folder titled %q", f.Title)
}

// EditFolderTree gives the folder at a path a new title and mutes or unmutes
// it, along with the folders inside it. The path itself need not be a folder.
func (l *Library) EditFolderTree(ctx context.Context, path, title string, muted *bool) error {
	title, err := folderTitle(title)
	if err != nil {
		return err
	}
	err = l.write(ctx, func(tx *tx) error {
		// The shortest first, so that moving a tree up frees each title before it is needed.
		order := "length(title)"
		if len(title) > len(path) {
			order += " DESC"
		}
		folders, err := list(tx.conn, (*Folder).fields, selectFolders+"AND strpos(title || '/', $2) = 1 ORDER BY "+order, l.account, path+"/")
		if err == nil && len(folders) == 0 {
			return notFound("folder")
		}
		for _, f := range folders {
			if f.Title, err = folderTitle(title + f.Title[len(path):]); err != nil {
				return err
			}
			Assign(&f.Muted, muted)
			if err := tx.exec("UPDATE folders SET title = $2, muted = $3 WHERE id = $1", f.ID, f.Title, f.Muted); err != nil {
				return err
			}
		}
		return err
	})
	return orTaken(err, "there is already a folder titled %q", title)
}

// DeleteFolder removes a folder with its subscriptions and their items.
func (l *Library) DeleteFolder(ctx context.Context, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		if err := tx.reviseRemoval(l.account); err != nil {
			return err
		}
		return tx.changeOne("folder", "DELETE FROM folders WHERE account_id = $1 AND id = $2", l.account, id)
	})
}

// DissolveFolder removes a folder, and moves its subscriptions to the default one.
func (l *Library) DissolveFolder(ctx context.Context, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		if _, err := l.folder(tx.conn, id); err != nil {
			return err
		}
		heir, err := tx.defaultFolder(l.account, id)
		if err != nil {
			return err
		} else if heir == id {
			return fault.Invalid.Errorf("this folder cannot be removed, as there is no unpublished one to take its feeds")
		}
		if err := tx.exec("UPDATE subscriptions SET folder_id = $1 WHERE folder_id = $2", heir, id); err != nil {
			return err
		}
		err = tx.exec(`UPDATE folders SET (feeds, unread_items, total_items) =
			(SELECT sum(feeds), sum(unread_items), sum(total_items) FROM folders WHERE id IN ($1, $2)) WHERE id = $1`, heir, id)
		if err != nil {
			return err
		}
		if err := tx.revisePortals(l.account); err != nil {
			return err
		}
		return tx.exec("DELETE FROM folders WHERE id = $1", id)
	})
}

// A Placement names a folder: by ID, else by Title (it is made if need be),
// else the account's default.
type Placement struct {
	ID    int64
	Title string
}

// Check reports a title that no folder can have.
func (p Placement) Check() error {
	_, err := folderTitle(cmp.Or(strings.TrimSpace(p.Title), DefaultFolder))
	return err
}

func (l *Library) place(tx *tx, p Placement) (int64, error) {
	if p.ID != 0 {
		_, err := l.folder(tx.conn, p.ID)
		if errors.Is(err, fault.NotFound) {
			err = fault.Invalid.Errorf("there is no folder with the id %d", p.ID)
		}
		return p.ID, err
	}
	if strings.TrimSpace(p.Title) == "" {
		return tx.defaultFolder(l.account, 0)
	}
	title, err := folderTitle(p.Title)
	if err != nil {
		return 0, err
	}
	return tx.ensureFolder(l.account, title)
}

// defaultFolder returns the oldest folder but one, or else [DefaultFolder]. It passes
// over any other that is published, or feeds would be made public unasked.
func (tx *tx) defaultFolder(account, but int64) (id int64, err error) {
	err = tx.get(`SELECT min(id) FROM folders f WHERE account_id = $1 AND id <> $2 AND
		(title = $3 OR NOT EXISTS (SELECT 1 FROM portals WHERE folder_id = f.id AND name <> ''))`, account, but, DefaultFolder).scan(&id)
	if err != nil || id != 0 {
		return id, err
	}
	return tx.ensureFolder(account, DefaultFolder)
}

func (tx *tx) ensureFolder(account int64, title string) (id int64, err error) {
	err = tx.get("SELECT id FROM folders WHERE account_id = $1 AND title = $2", account, title).scan(&id)
	if errors.Is(err, fault.NotFound) {
		err = tx.get("INSERT INTO folders (account_id, title, muted) VALUES ($1, $2, false) RETURNING id", account, title).scan(&id)
	}
	return id, err
}
