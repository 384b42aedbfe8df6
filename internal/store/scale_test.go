package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// BenchmarkLists times each kind of list in an account of 1,000 subscriptions,
// where all but the last rounds of entries have been read. The times should not
// grow with the number of entries.
func BenchmarkLists(b *testing.B) {
	for _, database := range []struct {
		name   string
		config func(testing.TB) store.Config
	}{{"sqlite", storetest.SQLite}, {"postgres", storetest.Postgres}} {
		for _, entries := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", database.name, entries), func(b *testing.B) { benchmarkLists(b, database.config(b), entries) })
		}
	}
}

func benchmarkLists(b *testing.B, config store.Config, entries int) {
	clock := storetest.NewClock()
	config.Now = clock.Now
	s := storetest.Open(b, config)
	l := storetest.Account(b, s, "desk")
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	const sources, perRound = 1000, 10
	for i := range sources {
		storetest.Subscribe(b, l, fmt.Sprint("https://example.org/", i), fmt.Sprint("Folder ", min(i/10, 50)))
	}
	leases, _, err := s.Lease(b.Context(), store.Claim{Limit: sources, PerHost: sources, Term: time.Hour})
	must(err)
	rounds := entries / sources / perRound
	for round := range rounds {
		clock.Advance(time.Hour)
		for batch := range slices.Chunk(leases, 100) {
			var updates []*store.Update
			for _, lease := range batch {
				u := &store.Update{Lease: lease}
				for i := range perRound {
					c := post(fmt.Sprint(lease.ID, "-", round, "-", i), 0)
					c.Published = clock.Now().Add(-time.Duration(i)*time.Minute - time.Duration(lease.ID)*time.Millisecond)
					u.Drafts = append(u.Drafts, storetest.Draft(s, c))
					u.Drafts[i].Backlog = round < rounds-1
				}
				updates = append(updates, u)
			}
			must(s.Save(b.Context(), updates))
		}
	}
	must(second(l.Mark(b.Context(), []int64{1, 500, 5000}, store.Star)))
	if config.URL != "" {
		must(second(rawDB(b, config).Exec("VACUUM ANALYZE"))) // as autovacuum would
	}
	small, err := l.FolderTitled(b.Context(), "Folder 7")
	must(err)
	large, err := l.FolderTitled(b.Context(), "Folder 50")
	must(err)

	type filter = store.Filter
	yes, recently := new(true), clock.Now().Add(-time.Minute)
	for _, tt := range []struct {
		name  string
		query store.Query
	}{
		{"all", store.Query{}},
		{"deep page", store.Query{From: store.Cursor{Key: storetest.NewClock().Now().Add(2 * time.Hour).UnixMilli()}}},
		{"unread", store.Query{Filter: filter{Unread: yes}}},
		{"unread unmuted", store.Query{Filter: filter{Unread: yes, Scope: store.Scope{Unmuted: true}}}},
		{"unread by id", store.Query{Filter: filter{Unread: yes}, Order: store.ByID, Ascending: true}},
		{"read", store.Query{Filter: filter{Unread: new(false)}}},
		{"history", store.Query{Filter: filter{Unread: new(false)}, Order: store.ByChanged}},
		{"starred", store.Query{Filter: filter{Starred: yes}}},
		{"starred by id", store.Query{Filter: filter{Starred: yes}, Order: store.ByID}},
		{"starred in folder", store.Query{Filter: filter{Starred: yes, Scope: store.Scope{FolderID: large.ID}}}},
		{"subscription", store.Query{Filter: filter{Scope: store.Scope{SubscriptionID: 7}}}},
		{"subscription unread", store.Query{Filter: filter{Unread: yes, Scope: store.Scope{SubscriptionID: 7}}}},
		{"small folder", store.Query{Filter: filter{Scope: store.Scope{FolderID: small.ID}}}},
		{"large folder", store.Query{Filter: filter{Scope: store.Scope{FolderID: large.ID, Subfolders: true}}}},
		{"large folder unread", store.Query{Filter: filter{Unread: yes, Scope: store.Scope{FolderID: large.ID}}}},
		{"today", store.Query{Filter: filter{After: recently}}},
		{"arrived", store.Query{Filter: filter{CreatedAfter: recently}, Order: store.ByCreated, Ascending: true}},
		{"arrived by date", store.Query{Filter: filter{CreatedAfter: recently}, Ascending: true}},
		{"changed by date", store.Query{Filter: filter{ChangedAfter: recently}, Ascending: true}},
		{"after id by date", store.Query{Filter: filter{AfterID: int64(entries - 1000)}, Ascending: true}},
	} {
		tt.query.Limit = 100
		b.Run(tt.name, func(b *testing.B) {
			for b.Loop() {
				must(second(l.Items(b.Context(), tt.query)))
				must(second(l.Total(b.Context(), tt.query.Filter)))
			}
		})
	}
	b.Run("counts", func(b *testing.B) {
		for b.Loop() {
			must(second(l.Counts(b.Context())))
		}
	})
}
