package store

import "context"

// A Mark is a change to an item.
type Mark int

// The marks. From Dismiss on, they hide or show.
const (
	MarkRead Mark = iota
	MarkUnread
	Star
	Unstar
	ToggleStar
	// Dismiss hides an item from every list and count, until Undismiss.
	Dismiss
	Undismiss
	withdraw
	restore
)

// hiddenWithdrawn is the bit of items.hidden that a source sets; Dismiss sets the next.
const hiddenWithdrawn = 1

// sql returns a mark's assignment, and the condition of the items that it changes.
func (m Mark) sql() (set, applies string) {
	switch m {
	case MarkRead:
		return "unread = false", "i.unread"
	case MarkUnread:
		return "unread = true", "NOT i.unread"
	case Star:
		return "starred = true", "NOT i.starred"
	case Unstar:
		return "starred = false", "i.starred"
	case ToggleStar:
		return "starred = NOT starred", "true"
	case Dismiss:
		return "hidden = hidden | 2", "(i.hidden & 2) = 0"
	case Undismiss:
		return "hidden = hidden & 1", "(i.hidden & 2) <> 0"
	case withdraw:
		return "hidden = hidden | 1", "(i.hidden & 1) = 0 AND NOT i.starred"
	default:
		return "hidden = hidden & 2", "(i.hidden & 1) <> 0"
	}
}

// Mark applies marks to items in one commit, and returns how many changes that
// made. It passes over ids that are not the account's.
func (l *Library) Mark(ctx context.Context, ids []int64, marks ...Mark) (changes int, err error) {
	err = l.write(ctx, func(tx *tx) error {
		changes = 0
		for _, m := range marks {
			changed, err := tx.mark(l.own(ids), m)
			if err != nil {
				return err
			}
			changes += len(changed)
		}
		return nil
	})
	return changes, err
}

// MarkAll marks every item that passes a filter, and returns those that
// changed, with which it can be undone. [Filter.BeforeID] spares later arrivals.
func (l *Library) MarkAll(ctx context.Context, f Filter, m Mark) (changed []int64, err error) {
	if m == MarkRead && f.Unread == nil {
		f.Unread = new(true) // which has an index
	}
	err = l.write(ctx, func(tx *tx) error {
		where := l.where(f)
		ids, err := column[int64](tx.conn, "SELECT i.id FROM "+f.index(ByDate).table()+" WHERE "+where.String(), where.args...)
		if err != nil {
			return err
		}
		changed, err = tx.mark(withIDs(ids), m)
		return err
	})
	return changed, err
}

// mark changes the items i that meet a condition, and their counts. Their
// accounts must be locked.
func (tx *tx) mark(where *clause, m Mark) (changed []int64, err error) {
	set, applies := m.sql()
	change := tally{}
	var id int64
	var before itemState
	err = tx.each(append(before.fields(), &id), func() error {
		change.add(before, -1)
		changed = append(changed, id)
		return nil
	}, "SELECT "+stateColumns+", id FROM items i WHERE "+where.String()+" AND "+applies, where.args...)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	err = tx.tallyRows(change, 1, "UPDATE items SET "+set+", changed_at = $2 WHERE id = ANY($1) RETURNING "+stateColumns, changed, tx.now)
	if err != nil {
		return nil, err
	}
	if m >= Dismiss {
		err := tx.exec("UPDATE tags SET hidden = (SELECT i.hidden <> 0 FROM items i WHERE i.id = tags.item_id) WHERE item_id = ANY($1)", changed)
		if err != nil {
			return nil, err
		}
	}
	return changed, tx.recount(change, tx.revise)
}
