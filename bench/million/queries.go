package main

import (
	"log"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// A query is one search, as a user types it and in the index's own terms.
type query struct{ kind, text, match string }

// mix returns as many searches of each kind, interleaved.
func mix() (queries []query) {
	term := func(word string) string { return `"` + word + `"` }
	everywhere := []string{"the", "of", "and", "to"}
	for i := range origin.Probes {
		rare, common := origin.Word(origin.RareRank+i), origin.Word(origin.CommonRank+i)
		if i%4 == 0 {
			common = everywhere[i/4]
		}
		a, b := origin.Word(origin.MidRank+2*i), origin.Word(origin.MidRank+2*i+1)
		next, prefix := origin.Word(origin.CommonRank+origin.Probes+i), origin.Word(200 + 700*i)[:3+i%2]
		queries = append(queries,
			query{"rare", rare, term(rare)},
			query{"common", common, term(common)},
			query{"two words", a + " " + b, term(a) + " AND " + term(b)},
			query{"phrase", `"` + a + " " + next + `"`, term(a) + " + " + term(next)},
			query{"prefix", prefix + "*", `"` + prefix + `"*`})
	}
	return queries
}

// compare times each query through the API, and then as a bare statement that
// ranks with bm25() and fetches no entry. The two must find as many.
func (a *account) compare(queries []query) (own, peer rig.Times) {
	db, err := sqlite3.OpenFlags(filepath.Join(a.Data, "sheaf.db"), sqlite3.OPEN_READONLY)
	rig.Must(err)
	defer db.Close()
	rig.Must(fts5.Register(db))
	rig.Must(db.Exec("PRAGMA cache_size=-64000"))
	ask := func(statement, match string) (last int) {
		stmt, _, err := db.Prepare(statement)
		rig.Must(err)
		defer stmt.Close()
		rig.Must(stmt.BindText(1, match))
		for stmt.Step() {
			last = stmt.ColumnInt(0)
		}
		rig.Must(stmt.Err())
		return last
	}
	ownByKind, peerByKind := map[string]rig.Times{}, map[string]rig.Times{}
	for _, q := range queries {
		var p rig.Page
		a.Call("GET", rig.SearchPath(q.text), "", &p)
		want := ask("SELECT count(*) FROM search_terms WHERE search_terms MATCH ?", q.match)
		rig.Check(p.Total == want && len(p.Entries) == min(want, 20), "%s: %d entries, total %d, want %d", q.text, len(p.Entries), p.Total, want)
		ownByKind[q.kind] = append(ownByKind[q.kind], rig.Time(func() { a.Call("GET", rig.SearchPath(q.text), "", nil) }))
		peerByKind[q.kind] = append(peerByKind[q.kind], rig.Time(func() {
			ask("SELECT rowid FROM search_terms WHERE search_terms MATCH ? ORDER BY bm25(search_terms) LIMIT 20", q.match)
		}))
	}
	for _, q := range queries[:len(ownByKind)] {
		o, p := ownByKind[q.kind], peerByKind[q.kind]
		log.Printf("%s: median %.1f ms, worst %.1f; bm25() %.1f, %.1f", q.kind, o.Percentile(50), o.Percentile(99), p.Percentile(50), p.Percentile(99))
		own, peer = append(own, o...), append(peer, p...)
	}
	return own, peer
}

// searchDuringHarvest repeats the queries until the origin has served that many new sources.
func (a *account) searchDuringHarvest(queries []query, sources int) (times rig.Times) {
	feeds, err := a.origin.Add(sources, firstRound)
	rig.Must(err)
	a.expect(feeds)
	a.Harvest(a.origin, sources, a.items, func() {
		a.Subscribe(feeds)
		for i := 0; i == 0 || a.origin.FeedsServed() < sources; i++ {
			times = append(times, rig.Time(func() { a.Call("GET", rig.SearchPath(queries[i%len(queries)].text), "", nil) }))
		}
	})
	return times
}
