package store

import "context"

// A Count is how many visible items there are.
type Count struct{ Unread, Total int }

// of returns how many are unread, or read, or given nil either.
func (c Count) of(unread *bool) int {
	switch {
	case unread == nil:
		return c.Total
	case *unread:
		return c.Unread
	}
	return c.Total - c.Unread
}

func (c Count) plus(other Count) Count { return Count{c.Unread + other.Unread, c.Total + other.Total} }

// A SubscriptionCount is the count of one subscription.
type SubscriptionCount struct {
	SubscriptionID int64
	Count
}

// Counts returns the count of each subscription that has items, in order of id.
func (l *Library) Counts(ctx context.Context) ([]SubscriptionCount, error) {
	return list(l.read(ctx), func(c *SubscriptionCount) row { return row{&c.SubscriptionID, &c.Unread, &c.Total} },
		"SELECT subscription_id, unread, total FROM counts WHERE account_id = $1 AND total > 0 ORDER BY subscription_id", l.account)
}

// CountIn returns the sum of the counts in a scope. It takes no longer for many subscriptions.
func (l *Library) CountIn(ctx context.Context, scope Scope) (n Count, err error) {
	if scope.SubscriptionID != 0 {
		where := new(clause).and("account_id = ?", l.account)
		l.narrow(where, "subscription_id", scope)
		err = l.read(ctx).get("SELECT max(unread), max(total) FROM counts WHERE "+where.String(), where.args...).scan(&n.Unread, &n.Total)
		return n, err
	}
	sums, err := l.folderSums(ctx, scope)
	for _, f := range sums {
		if scope.Unmuted {
			f.Count = f.Unmuted
		}
		n = n.plus(f.Count)
	}
	return n, err
}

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

// Total returns how many items pass a filter.
func (l *Library) Total(ctx context.Context, f Filter) (total int, err error) {
	if f.Scope == (Scope{Unmuted: true}) && !f.After.IsZero() {
		return l.unmutedSince(ctx, f)
	}
	if !f.kept() {
		where := l.where(f)
		err = l.read(ctx).get("SELECT count(*) FROM "+f.index(ByDate).table()+" WHERE "+where.String(), where.args...).scan(&total)
		return total, err
	}
	n, err := l.CountIn(ctx, f.Scope)
	return n.of(f.Unread), err
}

// unmutedSince takes the muted from all. An index alone counts those,
// where asking each item for its subscription costs ten times as much.
func (l *Library) unmutedSince(ctx context.Context, f Filter) (int, error) {
	f.Unmuted = false
	all, err := l.Total(ctx, f)
	if err != nil {
		return 0, err
	}
	muted, where := 0, l.where(f)
	where.and("i.subscription_id IN " + l.muted(where))
	err = l.read(ctx).get("SELECT count(*) FROM "+f.indexOfSubscriptions().table()+" WHERE "+where.String(), where.args...).scan(&muted)
	return max(all-muted, 0), err
}
