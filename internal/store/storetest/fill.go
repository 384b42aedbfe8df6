package storetest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Account adds an account and returns its library.
func Account(tb testing.TB, s *store.Store, name string) *store.Library {
	tb.Helper()
	account, err := s.CreateAccount(tb.Context(), store.Account{Name: name})
	if err != nil {
		tb.Fatal(err)
	}
	return s.Library(account.ID)
}

// Subscribe adds a subscription, in the folder with the title if one is given,
// and returns its id. Nothing is fetched unless a harvester is running.
func Subscribe(tb testing.TB, l *store.Library, url, folder string) int64 {
	tb.Helper()
	added, err := l.AddSubscriptions(tb.Context(), []store.Plan{{Origin: store.Origin{URL: url}, Folder: store.Placement{Title: folder}}})
	if err != nil {
		tb.Fatal(err)
	}
	return added[0].ID
}

// Draft prepares an entry whose HTML is taken to be safe.
func Draft(s *store.Store, c store.Content) *store.Draft {
	keys := identity.KeysOf(c.GUID, c.Link, c.Title, c.Published)
	keys.Content = identity.Hash(fmt.Sprint(c))
	return s.Draft(keys, c, page.Text(c.HTML))
}

// Publish adds entries to the source at url, as a harvest would. The source
// must have a subscriber and be due: it is left so. No harvester may be running.
func Publish(tb testing.TB, s *store.Store, url string, entries ...store.Content) {
	tb.Helper()
	update := &store.Update{}
	for _, c := range entries {
		update.Drafts = append(update.Drafts, Draft(s, c))
	}
	Apply(tb, s, url, update)
}

// Apply saves an update of the source at url, on the terms of [Publish].
func Apply(tb testing.TB, s *store.Store, url string, update *store.Update) {
	tb.Helper()
	const node, all = 1, 1 << 20
	leases, _, err := s.Lease(tb.Context(), store.Claim{Node: node, Limit: all, PerHost: all, Term: time.Hour})
	i := slices.IndexFunc(leases, func(l *store.Lease) bool { return l.URL == url })
	if err != nil || i < 0 {
		tb.Fatalf("%s cannot be leased: %v", url, err)
	}
	update.Lease = leases[i]
	if err := s.Save(tb.Context(), []*store.Update{update}); err != nil {
		tb.Fatal(err)
	}
	if err := s.Resign(tb.Context(), node); err != nil {
		tb.Fatal(err)
	}
}
