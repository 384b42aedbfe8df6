package app

import (
	"context"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A MoveReport says what an import of entries has brought.
type MoveReport struct {
	// ImportReport is about their feeds.
	ImportReport
	Entries, Read, Starred int
}

// A move brings entries in from elsewhere, with their feeds.
type move struct {
	*User
	report MoveReport
	// had are the account's subscriptions before the move, and met those that
	// it has come to, by address. One that was refused is 0.
	had, met map[string]int64
	// alone says that it has waited in vain for a harvester.
	alone bool
}

func (u *User) newMove(ctx context.Context) (*move, error) {
	subscriptions, err := u.Subscriptions(ctx, store.Scope{})
	m := &move{User: u, had: map[string]int64{}, met: map[string]int64{}}
	for _, s := range subscriptions {
		m.had[s.Source.URL] = s.ID
	}
	return m, err
}

// subscription returns the id of a plan's subscription, adding that if need be, or 0 if it is refused.
func (m *move) subscription(ctx context.Context, plan store.Plan) (int64, error) {
	if id, ok := m.met[plan.URL]; ok {
		return id, nil
	}
	// The operator's local files can be recognized, though not subscribed to.
	result := Subscribed{Added: store.Added{ID: m.had[plan.URL], Existed: true}}
	if result.ID == 0 {
		results, err := m.SubscribeAll(ctx, []store.Plan{plan})
		if err != nil {
			return 0, err
		}
		result = results[0]
	}
	m.report.count(plan, result)
	m.met[plan.URL] = result.ID
	return result.ID, nil
}

func (m *move) add(ctx context.Context, subscription int64, entries []MarkedEntry) ([]store.Added, error) {
	added, err := m.ImportEntries(ctx, subscription, entries)
	for _, e := range entries[:len(added)] {
		m.report.Entries++
		if !e.Unread {
			m.report.Read++
		}
		if e.Starred {
			m.report.Starred++
		}
	}
	return added, err
}
