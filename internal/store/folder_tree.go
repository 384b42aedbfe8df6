package store

import "context"

// A FolderSum is a folder with the totals of the subscriptions directly in it.
type FolderSum struct {
	Folder
	Subscriptions, Unread int
	// Unmuted is the part of Unread that [Scope.Unmuted] lets through.
	Unmuted int
}

// FolderSums returns the account's folders by title.
func (l *Library) FolderSums(ctx context.Context) ([]FolderSum, error) {
	sums, err := list(l.read(ctx), func(f *FolderSum) row { return append(f.fields(), &f.Subscriptions, &f.Unread, &f.Unmuted) },
		`SELECT f.id, f.title, f.muted, count(s.id), CAST(sum(n.unread) AS BIGINT),
			CAST(sum(n.unread) FILTER (WHERE NOT s.muted AND NOT f.muted) AS BIGINT) FROM folders f
		LEFT JOIN subscriptions s ON s.folder_id = f.id
		LEFT JOIN counts n ON n.account_id = s.account_id AND n.subscription_id = s.id
		WHERE f.account_id = $1 GROUP BY f.title, f.id`, l.account)
	sortByTitle(sums, func(f *FolderSum) string { return f.Title })
	return sums, err
}

// HasMoreSubscriptions reports whether the account has more than n, without counting them all.
func (l *Library) HasMoreSubscriptions(ctx context.Context, n int) (more bool, err error) {
	err = l.read(ctx).get("SELECT EXISTS (SELECT 1 FROM (SELECT 1 FROM counts WHERE account_id = $1 LIMIT 1 OFFSET $2) beyond)", l.account, n).scan(&more)
	return more, err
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
