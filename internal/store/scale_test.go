package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// BenchmarkLists times each kind of list in an account of 1,000 subscriptions,
// where all but the last rounds of entries have been read. The times should not
// grow with the number of entries.
func BenchmarkLists(b *testing.B) { atEachScale(b, benchmarkLists) }

// BenchmarkSchedule times the store's part in polling an unchanged source, with
// so many sources, and an idle look for due ones.
func BenchmarkSchedule(b *testing.B) { atEachScale(b, benchmarkSchedule) }

func atEachScale(b *testing.B, benchmark func(b *testing.B, config store.Config, size int)) {
	for _, database := range []struct {
		name   string
		config func(testing.TB) store.Config
	}{{"sqlite", storetest.SQLite}, {"postgres", storetest.Postgres}} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", database.name, size), func(b *testing.B) { benchmark(b, database.config(b), size) })
		}
	}
}

func benchmarkLists(b *testing.B, config store.Config, entries int) {
	clock := storetest.NewClock()
	config.Now = clock.Now
	s := storetest.Open(b, config)
	l := storetest.Account(b, s, "desk")
	must := mustIn(b)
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
	time.Sleep(8 * time.Second) // for what a store does when writing pauses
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
		{"large folder", store.Query{Filter: filter{Scope: store.Scope{FolderID: large.ID}}}},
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

func mustIn(b *testing.B) func(error) {
	return func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
}

func benchmarkSchedule(b *testing.B, config store.Config, sources int) {
	clock, must := storetest.NewClock(), mustIn(b)
	config.Now = clock.Now
	s := storetest.Open(b, config)
	storetest.Account(b, s, "desk")
	// They have four to a host, and come due in a scattered order over the next day.
	db, key := rawDB(b, config), "CAST(i AS TEXT)"
	if config.URL != "" {
		key = "int8send(i)"
	}
	must(second(db.Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO sources (id, key, host, due_at, url, options, title, description)
		SELECT i, %s, i / 4 || '.example.org', %d + i * 2654435761 %% 86400000, 'https://' || i / 4 || '.example.org/feeds/' || i, '', 'A site', '%s' FROM n;
		INSERT INTO subscriptions (account_id, source_id, folder_id, disabled, muted, created_at, given_url, title, site_url, description)
		SELECT 1, id, 1, false, false, 0, url, '', '', '' FROM sources`,
		sources, key, clock.Now().UnixMilli()+1, strings.Repeat("About it. ", 30)))))
	if config.URL != "" {
		must(second(db.Exec("VACUUM ANALYZE")))
	}
	claim := store.Claim{Node: 1, Limit: 64, PerHost: 16, Term: time.Minute}
	b.Run("idle", func(b *testing.B) {
		for b.Loop() {
			_, _, err := s.Lease(b.Context(), claim)
			must(err)
		}
	})
	clock.Advance(24 * time.Hour)
	b.Run("poll", func(b *testing.B) {
		for b.Loop() {
			leases, _, err := s.Lease(b.Context(), claim)
			if must(err); len(leases) < claim.Limit {
				b.Fatal("the sources have run out: lower -benchtime")
			}
			var updates []*store.Update
			for _, lease := range leases {
				updates = append(updates, &store.Update{Lease: lease, Outcome: &store.Outcome{DueAt: clock.Now().Add(time.Hour)}})
			}
			must(s.Save(b.Context(), updates))
		}
		b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*claim.Limit), "µs/source")
	})
	b.Run("sweep", func(b *testing.B) {
		for b.Loop() {
			must(s.Sweep(b.Context()))
		}
	})
}
