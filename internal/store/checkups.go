package store

import (
	"context"
	"time"
)

// A Condition picks subscriptions by how their sources are doing.
type Condition string

// The conditions.
const (
	AnyCondition Condition = ""
	// Failing sources could not be read at the last fetch.
	Failing Condition = "failing"
	// Quiet sources can be read, but have had no new entry for [QuietAfter].
	Quiet Condition = "quiet"
)

// QuietAfter is how long a source may go without an entry before it counts as quiet.
const QuietAfter = 90 * 24 * time.Hour

// A Checkup is a subscription with its recent activity.
type Checkup struct {
	Subscription
	// Latest is the date of its newest entry, or zero.
	Latest time.Time
	// Weeks has the number of entries in each of the last weeks, the oldest first.
	Weeks [26]int
}

// Quiet reports whether the subscription's [Condition] is [Quiet].
func (c *Checkup) Quiet(now time.Time) bool {
	return c.Source.Failure == "" && !c.Source.SucceededAt.IsZero() && c.Latest.Before(now.Add(-QuietAfter))
}

// Conditions counts an account's subscriptions.
type Conditions struct{ All, Failing, Quiet int }

const (
	withSources = " FROM subscriptions s JOIN sources o ON o.id = s.source_id WHERE s.account_id = $1"
	latestItem  = "(SELECT max(sorted_at) FROM items WHERE subscription_id = s.id)"
	isFailing   = "o.failure <> ''"
	// isQuiet takes a time in $2.
	isQuiet = "o.failure = '' AND o.succeeded_at > 0 AND NOT EXISTS (SELECT 1 FROM items WHERE subscription_id = s.id AND sorted_at >= $2)"
)

// Conditions counts the subscriptions in each condition.
func (l *Library) Conditions(ctx context.Context) (n Conditions, err error) {
	err = l.read(ctx).get("SELECT count(*), count(*) FILTER (WHERE "+isFailing+"), count(*) FILTER (WHERE "+isQuiet+")"+withSources,
		l.account, l.store.Now().Add(-QuietAfter)).scan(&n.All, &n.Failing, &n.Quiet)
	return n, err
}

// Checkups returns a page of the subscriptions in a condition: the failing
// first, then by title.
func (l *Library) Checkups(ctx context.Context, c Condition, offset, limit int) ([]Checkup, error) {
	where, args := withSources, row{l.account}
	switch c {
	case Failing:
		where += " AND " + isFailing
	case Quiet:
		where, args = where+" AND "+isQuiet, append(args, l.store.Now().Add(-QuietAfter))
	}
	page := clause{args: args}
	query := "SELECT s.id" + where + " ORDER BY o.failure = '', lower(COALESCE(NULLIF(s.title, ''), NULLIF(o.title, ''), o.url)), s.id" +
		" LIMIT " + page.bind(limit) + " OFFSET " + page.bind(max(offset, 0))
	ids, err := column[int64](l.read(ctx), query, page.args...)
	if err != nil {
		return nil, err
	}
	return l.checkups(ctx, ids)
}

// Checkup returns the subscription with the id.
func (l *Library) Checkup(ctx context.Context, id int64) (Checkup, error) {
	checkups, err := l.checkups(ctx, []int64{id})
	if err != nil {
		return Checkup{}, err
	}
	if len(checkups) == 0 {
		return Checkup{}, notFound("subscription")
	}
	return checkups[0], nil
}

func (l *Library) checkups(ctx context.Context, ids []int64) ([]Checkup, error) {
	subscriptions, err := l.SubscriptionsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	checkups, index := make([]Checkup, 0, len(ids)), map[int64]int{}
	for _, id := range ids {
		if s := subscriptions[id]; s != nil {
			index[id], checkups = len(checkups), append(checkups, Checkup{Subscription: *s})
		}
	}
	ids = pluck(checkups, func(c Checkup) int64 { return c.ID })
	var id int64
	var latest time.Time
	err = l.read(ctx).each(row{&id, &latest}, func() error { checkups[index[id]].Latest = latest; return nil },
		"SELECT s.id, "+latestItem+" FROM subscriptions s WHERE s.id = ANY($1)", ids)
	if err != nil {
		return nil, err
	}
	const week, weeks = 7 * 24 * time.Hour, len(Checkup{}.Weeks)
	start := l.store.Now().Add(-time.Duration(weeks)*week + time.Millisecond)
	var nth, n int
	err = l.read(ctx).each(row{&id, &nth, &n}, func() error { checkups[index[id]].Weeks[min(nth, weeks-1)] += n; return nil },
		"SELECT subscription_id, (sorted_at - $2) / $3, count(*) FROM items WHERE subscription_id = ANY($1) AND sorted_at >= $2 GROUP BY 1, 2",
		ids, start, week.Milliseconds())
	return checkups, err
}
