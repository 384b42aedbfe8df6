package store

import (
	"cmp"
	"time"
)

// A Scope is a set of an account's subscriptions. The zero Scope is all of
// them, and one that names another account's is empty.
type Scope struct {
	SubscriptionID int64
	FolderID       int64
	// FolderPath is the folder with that title, which need not exist, and those inside it.
	FolderPath string
	// Unmuted leaves out muted subscriptions and folders.
	Unmuted bool
}

func (s Scope) inFolder() bool { return s.FolderID != 0 || s.FolderPath != "" }

// narrow adds the conditions of a scope on a column of subscription ids. It
// does not keep SubscriptionID to the account.
func (l *Library) narrow(where *clause, column string, s Scope) {
	if s.SubscriptionID != 0 {
		where.and(column+" = ?", s.SubscriptionID)
	}
	if s.inFolder() {
		where.and(column + " IN (SELECT id FROM subscriptions WHERE folder_id IN " + l.foldersIn(where, s) + ")")
	}
	if s.Unmuted {
		where.and(column + " NOT IN " + l.muted(where))
	}
}

// muted returns a subquery for the ids of the muted subscriptions, and binds its argument.
func (l *Library) muted(where *clause) string {
	account := where.bind(l.account)
	return "(SELECT id FROM subscriptions WHERE account_id = " + account + " AND muted UNION ALL " +
		"SELECT id FROM subscriptions WHERE folder_id IN (SELECT id FROM folders WHERE account_id = " + account + " AND muted))"
}

// foldersIn returns a subquery for the ids of a scope's folders, muted or not, and binds its arguments.
func (l *Library) foldersIn(where *clause, s Scope) string {
	query := "(SELECT id FROM folders WHERE account_id = " + where.bind(l.account)
	if s.FolderID != 0 {
		query += " AND id = " + where.bind(s.FolderID)
	}
	if s.FolderPath != "" {
		query += " AND strpos(title || '/', " + where.bind(s.FolderPath+"/") + ") = 1"
	}
	return query + ")"
}

// A Filter picks some of an account's visible items. Zero fields pick all, and
// every bound is exclusive.
type Filter struct {
	Scope
	Unread, Starred *bool
	// After and Before bound [Item.Date].
	After, Before               time.Time
	CreatedAfter, CreatedBefore time.Time
	ChangedAfter, ChangedBefore time.Time
	AfterID, BeforeID           int64
	// Tag is one that the account has put on the item.
	Tag string

	muchIsNew bool // CreatedAfter lets through too many items to find a folder's among them
}

// where returns a filter's condition on "items i".
func (l *Library) where(f Filter) *clause {
	// Flags are written out so that the partial indexes apply.
	where := new(clause).and("i.hidden = 0")
	if f.SubscriptionID != 0 && !isTrue(f.Starred) {
		// Asked of each item, this would make PostgreSQL expect few, and sort them all.
		where.and("EXISTS (SELECT 1 FROM counts WHERE account_id = ? AND subscription_id = ?)", l.account, f.SubscriptionID)
	} else {
		where.and("i.account_id = ?", l.account)
	}
	l.narrow(where, "i.subscription_id", f.Scope)
	flag := func(column string, want *bool) {
		if isTrue(want) {
			where.and(column)
		} else if want != nil {
			where.and("NOT " + column)
		}
	}
	flag("i.unread", f.Unread)
	flag("i.starred", f.Starred)
	for _, b := range f.bounds() {
		if b.after != 0 {
			where.and(b.column+" > ?", b.after)
		}
		if b.before != 0 {
			where.and(b.column+" < ?", b.before)
		}
	}
	if f.Tag != "" {
		where.and("i.id IN (SELECT item_id FROM tags WHERE account_id = ? AND name = ?)", l.account, f.Tag)
	}
	return where
}

// withIDs returns the condition on "items i" that picks some, whoever has them.
func withIDs(ids []int64) *clause { return new(clause).and("i.id = ANY(?)", ids) }

// own is withIDs for those that are the account's.
func (l *Library) own(ids []int64) *clause {
	return withIDs(ids).and("i.account_id + 0 = ?", l.account)
}

// An index is one of those of items, and the order that it holds.
type index struct {
	name  string
	order Order
}

// table is "items i", read through the index. SQLite has no statistics to choose by.
// Without a name it is the primary key.
func (x index) table() string {
	if x.name == "" {
		return "items i"
	}
	return "items i /* INDEXED BY " + x.name + " */"
}

// index returns the index that passes over the fewest items for a filter.
func (f Filter) index(order Order) index {
	byOrder := map[Order]index{
		ByID:      {"items_id", ByID},
		ByCreated: {"items_created", ByCreated},
		ByChanged: {"items_changed", ByChanged},
	}
	if !order.indexed() {
		order = ByID // in which the rows to be sorted lie side by side
	}
	unread, inFolder, inSubscriptions := isTrue(f.Unread), f.inFolder(), f.indexOfSubscriptions()
	switch {
	case f.Tag != "":
		return byOrder[ByID]
	case isTrue(f.Starred):
		return index{"items_starred", ByDate}
	case f.SubscriptionID != 0, inFolder && unread:
		return inSubscriptions
	case unread:
		return index{"items_unread", ByDate}
	case inFolder && f.muchIsNew:
		return inSubscriptions
	// These bounds are how clients ask for the little that is new to them.
	case !f.ChangedAfter.IsZero():
		return byOrder[ByChanged]
	case !f.CreatedAfter.IsZero():
		return byOrder[ByCreated]
	case f.AfterID != 0:
		return byOrder[ByID]
	case inFolder:
		return inSubscriptions
	case f.Unread != nil:
		return index{"items_read", ByDate}
	}
	return cmp.Or(byOrder[order], index{"items_all", ByDate})
}

func (f Filter) indexOfSubscriptions() index {
	if isTrue(f.Unread) {
		return index{"items_subscription_unread", ByDate}
	}
	return index{"items_subscription", ByDate}
}

type bound struct {
	column        string
	after, before int64
}

func (f Filter) bounds() [4]bound {
	return [...]bound{
		{"i.sorted_at", millis(f.After), millis(f.Before)},
		{"i.created_at", millis(f.CreatedAfter), millis(f.CreatedBefore)},
		{"i.changed_at", millis(f.ChangedAfter), millis(f.ChangedBefore)},
		{"i.id", f.AfterID, f.BeforeID},
	}
}

// kept reports whether the kept counts can say how many items pass.
func (f Filter) kept() bool {
	for _, b := range f.bounds() {
		if b.after != 0 || b.before != 0 {
			return false
		}
	}
	return f.Starred == nil && f.Tag == ""
}

func isTrue(b *bool) bool { return b != nil && *b }
