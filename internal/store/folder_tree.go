package store

import "context"

// A FolderSum is a folder with the totals of the subscriptions directly in it.
type FolderSum struct {
	Folder
	Subscriptions int
	Count
	// Unmuted is the part of the count that [Scope.Unmuted] lets through.
	Unmuted Count
}

// FolderSums returns the account's folders by title.
func (l *Library) FolderSums(ctx context.Context) ([]FolderSum, error) {
	sums, err := l.folderSums(ctx, Scope{})
	sortByTitle(sums, func(f *FolderSum) string { return f.Title })
	return sums, err
}

func (l *Library) folderSums(ctx context.Context, scope Scope) ([]FolderSum, error) {
	where := new(clause)
	account := where.bind(l.account)
	sums, err := list(l.read(ctx), func(f *FolderSum) row {
		return append(f.fields(), &f.Subscriptions, &f.Unread, &f.Total, &f.Unmuted.Unread, &f.Unmuted.Total)
	}, `SELECT f.id, f.title, f.muted, f.feeds, f.unread_items, f.total_items,
			f.unread_items - coalesce(m.unread, 0), f.total_items - coalesce(m.total, 0)
		FROM folders f LEFT JOIN (SELECT s.folder_id, CAST(sum(n.unread) AS BIGINT) AS unread, CAST(sum(n.total) AS BIGINT) AS total
			FROM subscriptions s /* INDEXED BY subscriptions_muted */ JOIN counts n ON n.subscription_id = s.id
			WHERE s.account_id = `+account+` AND s.muted GROUP BY s.folder_id) m ON m.folder_id = f.id
		WHERE f.id IN `+l.foldersIn(where, scope)+" ORDER BY f.id", where.args...)
	for i := range sums {
		if sums[i].Muted {
			sums[i].Unmuted = Count{}
		}
	}
	return sums, err
}

// SubscriptionCount returns how many subscriptions the account has.
func (l *Library) SubscriptionCount(ctx context.Context) (n int, err error) {
	err = l.read(ctx).get("SELECT "+sumOfFeeds, l.account).scan(&n)
	return n, err
}

const sumOfFeeds = "(SELECT CAST(sum(feeds) AS BIGINT) FROM folders WHERE account_id = $1)"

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
