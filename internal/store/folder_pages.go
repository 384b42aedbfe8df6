package store

import (
	"context"
	"strings"
)

// No index holds a folder's items in order, and merging those of its
// subscriptions takes a look at each. So a page is first looked for in two
// narrower places. Unless either gives a next place, it has not found the whole page.

// few is how many items can be passed over in a fraction of a page's time.
const few = 5000

// isFolderPage reports whether q asks for a page by date that would be merged from subscriptions.
func (q Query) isFolderPage() bool {
	return q.inFolder() && q.SubscriptionID == 0 && q.Order == ByDate && q.Limit > 0 && strings.HasPrefix(q.index(ByDate).name, "items_subscription")
}

// placesOfLatest looks in the subscriptions with the newest items. Down to the
// date of the last of these, no other has any.
func (l *Library) placesOfLatest(ctx context.Context, q Query) (places []Cursor, next Cursor, err error) {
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
		if places, next, err = l.places(ctx, q.index(ByDate), where, q); err != nil {
			return nil, next, err
		}
	}
	return places, next, nil
}

// placesNearby looks no further than a few times as far into the account's items as should fill the page.
func (l *Library) placesNearby(ctx context.Context, q Query) (places []Cursor, next Cursor, err error) {
	all := Filter{}
	if isTrue(q.Unread) {
		all.Unread = q.Unread
	}
	sums, err := l.folderSums(ctx, q.Scope)
	var size, feeds int
	for _, f := range sums {
		size, feeds = size+f.of(q.Unread), feeds+f.Subscriptions
	}
	if err != nil || size < few/5 || q.Limit > size/4-max(q.Offset, 0) {
		return nil, next, err
	}
	total, err := l.Total(ctx, all)
	// To pass over an item in the index costs a tenth of sorting one.
	distance := (q.Limit + max(q.Offset, 0) + 1) * (total/size + 1)
	if err != nil || distance > 3*size {
		return nil, next, err
	}
	index, where := all.index(ByDate), l.where(q.Filter)
	edge, _, err := l.places(ctx, index, l.where(all), Query{Ascending: q.Ascending, From: q.From, Offset: max(2*distance, few), Limit: 1})
	if err != nil {
		return nil, next, err
	}
	if len(edge) > 0 && q.Ascending {
		where.and("i.sorted_at <= ?", edge[0].Key)
	} else if len(edge) > 0 {
		where.and("i.sorted_at >= ?", edge[0].Key)
	}
	if feeds < distance && size < total/2 {
		index = q.index(ByDate)
	}
	return l.places(ctx, index, where, q)
}
