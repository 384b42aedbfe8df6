package store

import "context"

// No index holds the items of a folder or a tag in order, and to sort them takes
// a look at each subscription or item. So a page is first looked for in narrower
// places. Unless a shortcut gives a next cursor, it has not found the whole page.
type shortcut func(context.Context, Query) (ids []int64, next Cursor, err error)

// few is how many items can be passed over in a fraction of a page's time.
const few = 5000

func (l *Library) shortcuts(q Query) []shortcut {
	switch {
	case q.Order != ByDate || q.Limit <= 0 || q.SubscriptionID != 0:
		return nil
	case q.Tag != "":
		return []shortcut{l.taggedNearby}
	case q.index(ByDate) == q.indexOfSubscriptions():
		return []shortcut{l.amongLatest, l.filedNearby}
	}
	return nil
}

// amongLatest looks in the subscriptions with the newest items. Down to the
// date of the last of these, no other has any.
func (l *Library) amongLatest(ctx context.Context, q Query) (ids []int64, next Cursor, err error) {
	rest := q.Filter
	rest.Scope = Scope{Unmuted: q.Unmuted}
	for n := q.Limit + max(q.Offset, 0); !q.Ascending && n > 0 && next == (Cursor{}); n *= 8 {
		among := new(clause)
		among.and("folder_id IN " + l.foldersIn(among, q.Scope))
		if q.From != (Cursor{}) {
			among.and("latest_at <= ?", q.From.Key)
		}
		edge, err := column[int64](l.read(ctx), "SELECT latest_at FROM subscriptions WHERE "+among.String()+
			" ORDER BY latest_at DESC LIMIT 1 OFFSET "+among.bind(n), among.args...)
		if err != nil || len(edge) == 0 {
			return nil, next, err
		}
		where := l.where(rest).and("i.sorted_at >= ?", edge[0])
		where.and("i.subscription_id IN (SELECT id FROM subscriptions WHERE folder_id IN "+l.foldersIn(where, q.Scope)+" AND latest_at >= ?)", edge[0])
		if ids, next, err = l.page(ctx, q.indexOfSubscriptions(), where, q); err != nil {
			return nil, next, err
		}
	}
	return ids, next, nil
}

func (l *Library) filedNearby(ctx context.Context, q Query) (ids []int64, next Cursor, err error) {
	sums, err := l.folderSums(ctx, q.Scope)
	if err != nil {
		return nil, next, err
	}
	var size, feeds int
	for _, f := range sums {
		size, feeds = size+f.of(q.Unread), feeds+f.Subscriptions
	}
	near, err := l.nearby(ctx, q, size)
	if near == nil {
		return nil, next, err
	}
	if feeds < near.distance && near.distance > 3*(q.Limit+q.Offset) { // few to merge, and many others to pass over
		near.index = q.indexOfSubscriptions()
	}
	return l.page(ctx, near.index, near.where, q)
}

func (l *Library) taggedNearby(ctx context.Context, q Query) (ids []int64, next Cursor, err error) {
	tag, size := q.Tag, 0
	err = l.read(ctx).get("SELECT count(*) FROM tags WHERE account_id = $1 AND name = $2 AND NOT hidden", l.account, tag).scan(&size)
	if err != nil {
		return nil, next, err
	}
	q.Tag = ""
	near, err := l.nearby(ctx, q, size)
	if near == nil || near.distance > size {
		return nil, next, err
	}
	return l.page(ctx, near.index, near.where.and("EXISTS (SELECT 1 FROM tags WHERE item_id = i.id AND name = ?)", tag), q)
}

// A stretch is a part of the account's own list, in which a page should be full after so many items.
type stretch struct {
	index    index
	where    *clause
	distance int
}

// nearby returns the stretch in which to look for a page of a list of some
// size, or nil if that would cost more than to sort the list.
func (l *Library) nearby(ctx context.Context, q Query, size int) (*stretch, error) {
	if size < few/5 || q.Limit > size/4-max(q.Offset, 0) {
		return nil, nil
	}
	all := Filter{}
	if isTrue(q.Unread) {
		all.Unread = q.Unread
	}
	total, err := l.Total(ctx, all)
	near := &stretch{all.index(ByDate), l.where(q.Filter), (q.Limit + max(q.Offset, 0) + 1) * (total/size + 1)}
	// To pass over an item in the index costs a tenth of sorting one.
	if err != nil || near.distance > 3*size {
		return nil, err
	}
	_, edge, err := l.page(ctx, near.index, l.where(all), Query{Ascending: q.Ascending, From: q.From, Offset: max(2*near.distance, few), Limit: 1})
	if err != nil {
		return nil, err
	}
	if edge != (Cursor{}) && q.Ascending {
		near.where.and("i.sorted_at <= ?", edge.Key)
	} else if edge != (Cursor{}) {
		near.where.and("i.sorted_at >= ?", edge.Key)
	}
	return near, nil
}
