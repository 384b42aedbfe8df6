package store

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// maxScopeItems bounds the scopes in memory, at some 60 bytes an item. The
// latest is kept whatever its size.
const maxScopeItems = 2_000_000

// scopes holds what the accounts that searched last may find.
type scopes struct {
	mu     sync.Mutex
	recent []*keptScope // the latest last
}

type keptScope struct {
	account int64
	size    int // guarded by scopes.mu

	sync.RWMutex
	revision int64 // of the account, or -1 before the first load
	lastItem int64 // of the account, at that revision
	scope    search.Scope
}

// of returns an account's scope, and drops those unused for longest if there are too many.
func (s *scopes) of(account int64) *keptScope {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := &keptScope{account: account, revision: -1}
	if i := slices.IndexFunc(s.recent, func(k *keptScope) bool { return k.account == account }); i >= 0 {
		k = s.recent[i]
		s.recent = slices.Delete(s.recent, i, i+1)
	}
	size := k.size
	for i, other := range slices.Backward(s.recent) {
		const overhead = 100
		if size += other.size + overhead; size > maxScopeItems {
			s.recent = slices.Delete(s.recent, 0, i+1)
			break
		}
	}
	s.recent = append(s.recent, k)
	return k
}

// withScope calls fn with all that the account may find, as of now or later.
func (l *Library) withScope(ctx context.Context, fn func(*search.Scope) error) error {
	var revision int64
	err := l.read(ctx).get("SELECT revision FROM accounts WHERE id = $1", l.account).find("account", &revision)
	if err != nil {
		return err
	}
	k := l.store.scopes.of(l.account)
	k.RLock()
	if k.revision < revision {
		k.RUnlock()
		if err := l.refresh(l.read(ctx), k); err != nil {
			return err
		}
		k.RLock()
	}
	defer k.RUnlock()
	return fn(&k.scope)
}

// refresh reads the items that have come since k was filled, and the
// subscriptions that have changed in any other way.
func (l *Library) refresh(c conn, k *keptScope) error {
	k.Lock()
	defer k.Unlock()
	var revision, unsubscribed, lastItem int64
	var size int
	err := c.get("SELECT revision, unsubscribed, "+lastItemID+", (SELECT CAST(sum(total_items) AS BIGINT) FROM folders WHERE account_id = $1) FROM accounts WHERE id = $1", l.account).
		find("account", &revision, &unsubscribed, &lastItem, &size)
	if err != nil || k.revision >= revision {
		return err
	}
	const selectRewritten = "SELECT subscription_id FROM counts WHERE account_id = $1 AND rewritten > $2"
	var rewritten []int64
	if k.revision >= 0 {
		if rewritten, err = column[int64](c, selectRewritten, l.account, k.revision); err != nil {
			return err
		}
	}
	if unsubscribed > k.revision {
		all, err := column[int64](c, selectRewritten, l.account, -1)
		if err != nil {
			return err
		}
		k.scope.Keep(all)
	}
	err = k.scope.Update(size, rewritten, func(add func(*search.Item)) error {
		var item search.Item
		var labels, previous string
		const selectItems = "SELECT i.id, i.entry_id, i.subscription_id, i.sorted_at, e.length, e.title_length, e.labels FROM items i %s" +
			" JOIN search_entries e ON e.entry_id = i.entry_id WHERE "
		return c.each(row{&item.ID, &item.Entry, &item.Subscription, &item.Date, &item.Length, &item.TitleLength, &labels}, func() error {
			if labels != previous {
				item.Labels, previous = parseLabels(labels), labels
			}
			add(&item)
			return nil
		}, fmt.Sprintf(selectItems+"i.account_id = $1 AND i.hidden = 0 AND i.id > $2 UNION ALL "+
			selectItems+"i.subscription_id = ANY($3) AND i.hidden + 0 = 0 AND i.id + 0 <= $2", "/* INDEXED BY items_id */", ""), l.account, k.lastItem, rewritten)
	})
	if err != nil {
		return err
	}
	k.revision, k.lastItem = revision, max(k.lastItem, lastItem)
	l.store.scopes.mu.Lock()
	defer l.store.scopes.mu.Unlock()
	k.size = k.scope.Len()
	return nil
}
