package store

import (
	"context"
	"fmt"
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
	// Push is nil unless its source names a hub or a cloud.
	Push *Push
}

// Quiet reports whether the subscription's [Condition] is [Quiet].
func (c *Checkup) Quiet(now time.Time) bool {
	return c.Source.Failure == "" && !c.Source.SucceededAt.IsZero() && c.Latest.Before(now.Add(-QuietAfter))
}

// Conditions counts an account's subscriptions.
type Conditions struct{ All, Failing, Quiet int }

// The conditions on "subscriptions", whose account is $1. isQuiet takes a time in $2.
const (
	isFailing = "account_id = $1 AND failing = true"
	isQuiet   = "account_id = $1 AND fetched AND NOT failing AND latest_at < $2"
)

// Conditions counts the subscriptions in each condition.
func (l *Library) Conditions(ctx context.Context) (n Conditions, err error) {
	err = l.read(ctx).get("SELECT "+sumOfFeeds+", (SELECT count(*) FROM subscriptions /* INDEXED BY subscriptions_health */ WHERE "+isFailing+
		"), (SELECT count(*) FROM subscriptions /* INDEXED BY subscriptions_quiet */ WHERE "+isQuiet+")",
		l.account, l.store.Now().Add(-QuietAfter)).scan(&n.All, &n.Failing, &n.Quiet)
	return n, err
}

// Checkups returns a page of the subscriptions in a condition: the failing
// first, then by title.
func (l *Library) Checkups(ctx context.Context, c Condition, offset, limit int) ([]Checkup, error) {
	where, args := "account_id = $1", row{l.account}
	switch c {
	case Failing:
		where = isFailing
	case Quiet:
		where, args = isQuiet, append(args, l.store.Now().Add(-QuietAfter))
	}
	page := clause{args: args}
	query := "SELECT id FROM subscriptions /* INDEXED BY subscriptions_health */ WHERE " + where + " ORDER BY failing DESC, sort_title, id" +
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
	pushes, err := l.store.PushesOf(ctx, pluck(checkups, func(c Checkup) int64 { return c.Source.ID }))
	if err != nil {
		return nil, err
	}
	for i := range checkups {
		checkups[i].Push = pushes[checkups[i].Source.ID]
	}
	// Counting a range of the index for each week costs a tenth of sorting its items into weeks.
	const week = int64(7 * 24 * time.Hour / time.Millisecond)
	var next Checkup
	dest, query := row{&next.ID, &next.Latest}, "SELECT id, latest_at"
	for i := range next.Weeks {
		from := fmt.Sprint("CAST($2 AS BIGINT) + ", int64(i)*week)
		query += ", CASE WHEN latest_at >= " + from + " THEN (SELECT count(*) FROM items WHERE subscription_id = s.id AND sorted_at >= " + from
		if i < len(next.Weeks)-1 {
			query += fmt.Sprint(" AND sorted_at < ", from, " + ", week)
		}
		dest, query = append(dest, &next.Weeks[i]), query+") END"
	}
	start := millis(l.store.Now()) - int64(len(next.Weeks))*week + 1
	return checkups, l.read(ctx).each(dest, func() error {
		c := &checkups[index[next.ID]]
		c.Latest, c.Weeks = next.Latest, next.Weeks
		return nil
	}, query+" FROM subscriptions s WHERE id = ANY($1)", pluck(checkups, func(c Checkup) int64 { return c.ID }), start)
}
