package store

import (
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A subscriber is an enabled subscription, as much as delivery needs of it.
type subscriber struct {
	id, account, source int64
	mixed               bool
}

func (s *subscriber) fields() row { return row{&s.id, &s.account, &s.source, &s.mixed} }

const selectSubscribers = "SELECT id, account_id, source_id, mixed FROM subscriptions WHERE NOT disabled AND "

// An offer is an entry that a subscription is to get an item for.
type offer struct {
	entry             int64
	keys              identity.Keys
	sortedAt          time.Time
	unread, withdrawn bool
	document          *search.Document // if it is at hand
}

// An arrival is an item that is being added to an account.
type arrival struct {
	item int64
	to   subscriber
	offer
}

// resume is start for those of the subscriptions that are enabled.
func (tx *tx) resume(subscriptions []int64) error {
	subscribers, err := list(tx.conn, (*subscriber).fields, selectSubscribers+"id = ANY($1)", subscriptions)
	if err != nil {
		return err
	}
	return tx.start(subscribers)
}

// start gives subscribers the stored entries that they lack, and requests a
// fetch. Their sources and accounts must be locked.
func (tx *tx) start(subscribers []subscriber) error {
	sources := pluck(subscribers, func(s subscriber) int64 { return s.source })
	filled, err := column[int64](tx.conn, "SELECT id FROM sources o WHERE id = ANY($1) AND EXISTS (SELECT 1 FROM entries WHERE source_id = o.id) ORDER BY id", sources)
	if err != nil {
		return err
	}
	for _, s := range subscribers {
		if _, ok := slices.BinarySearch(filled, s.source); !ok {
			continue
		}
		offers, err := list(tx.conn, func(o *offer) row {
			return append(row{&o.entry, &o.sortedAt, &o.unread, &o.withdrawn}, keyFields(&o.keys)...)
		}, `SELECT e.id, e.sorted_at, e.listed AND NOT e.backlog, e.withdrawn, `+keyColumns+` FROM entries e
			WHERE e.source_id = $1 AND NOT e.private AND NOT e.expired
				AND NOT EXISTS (SELECT 1 FROM items WHERE entry_id = e.id AND subscription_id = $2)
			ORDER BY e.id`, s.source, s.id)
		if err != nil {
			return err
		}
		arrivals, err := tx.admit(s, offers)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(arrivals, 10_000) {
			if err := tx.receive(batch); err != nil {
				return err
			}
		}
	}
	return tx.request(sources)
}

// deliver writes new items and gives them their ids. Every item comes into
// being here, with its account locked.
func (tx *tx) deliver(arrivals []arrival) error {
	if len(arrivals) == 0 {
		return nil
	}
	ids, err := tx.dialect.nextIDs(tx.conn, "items", len(arrivals))
	if err != nil {
		return err
	}
	rows, change := make([]row, len(arrivals)), tally{}
	for i := range arrivals {
		a := &arrivals[i]
		a.item = ids[i]
		state := itemState{subscription: a.to.id, unread: a.unread}
		if a.withdrawn {
			state.hidden = hiddenWithdrawn
		}
		change.add(state, 1)
		rows[i] = row{a.item, a.to.account, a.to.id, a.entry, a.sortedAt, tx.now, tx.now, state.hidden, a.unread}
	}
	if err := tx.insertAll("items (id, account_id, subscription_id, entry_id, sorted_at, created_at, changed_at, hidden, unread)", "", rows); err != nil {
		return err
	}
	return tx.recount(change, tx.extend)
}

// A holding is an item, with the keys of its entry.
type holding struct {
	item, source int64
	private      bool
	keys         identity.Keys
}

// holdings returns the items of a subscription that have one of the keys.
func (tx *tx) holdings(subscription int64, keys []identity.Keys) ([]holding, error) {
	const entryOfItem = "e.id BETWEEN i.entry_id AND i.entry_id" // given =, PostgreSQL may try every entry for the keys
	return list(tx.conn, func(h *holding) row { return append(row{&h.item, &h.source, &h.private}, keyFields(&h.keys)...) },
		"SELECT i.id, e.source_id, e.private, "+keyColumns+" FROM items i JOIN entries e ON "+entryOfItem+" WHERE i.subscription_id = $1 AND "+sharesKey,
		subscription, flatten(keys))
}

// admit returns the offers that are new to a subscriber. One that it already
// has from an earlier source is not: that item moves to the offered entry and
// keeps its marks. Nor is one of which it has a private copy.
func (tx *tx) admit(s subscriber, offers []offer) ([]arrival, error) {
	if !s.mixed || len(offers) == 0 {
		return pluck(offers, func(o offer) arrival { return arrival{to: s, offer: o} }), nil
	}
	offered := pluck(offers, func(o offer) identity.Keys { return o.keys })
	held, err := tx.holdings(s.id, offered)
	if err != nil {
		return nil, err
	}
	// The source's own entries stand on both sides, where they match themselves.
	var own []identity.Keys
	for _, h := range held {
		if h.source == s.source && !h.private {
			own = append(own, h.keys)
		}
	}
	matches := identity.Match(pluck(held, func(h holding) identity.Keys { return h.keys }), append(own, offered...))[len(own):]

	var arrivals []arrival
	var moved []row
	var shown []int64
	for i, o := range offers {
		if matches[i] < 0 {
			arrivals = append(arrivals, arrival{to: s, offer: o})
		} else if h := held[matches[i]]; !h.private {
			moved = append(moved, row{h.item, o.entry})
			tx.revise(s.id)
			if !o.withdrawn {
				shown = append(shown, h.item)
			}
		}
	}
	if err := tx.updateAll("items", "entry_id = $2", "id = $1", moved); err != nil {
		return nil, err
	}
	_, err = tx.mark(withIDs(shown), restore)
	return arrivals, err
}
