package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// addTerms takes one row a statement, since FTS5 writes a segment before each that has more.
func (*sqlite) addTerms(c conn, entries []indexed) error {
	return insertEach(c, "search_terms (rowid, terms)", "", pluck(entries, func(e indexed) row { return row{e.id, e.Text} }), 1)
}

// commitSize is large, as each commit sorts and writes a segment with most of the vocabulary.
func (*sqlite) commitSize() int { return 9 << 20 }

// tidyTerms has nothing to do, as FTS5 merges a little at each commit.
func (*sqlite) tidyTerms(context.Context) {}

func (*sqlite) removeTerms(c conn, entries []int64) error {
	return c.exec("DELETE FROM search_terms WHERE rowid = ANY($1)", entries)
}

func (*sqlite) clearTerms(c conn) error {
	return c.exec("DELETE FROM search_entries; INSERT INTO search_terms (search_terms) VALUES ('delete-all')")
}

// An ftsQuery is a query in FTS5's syntax.
type ftsQuery struct {
	strings.Builder
	counters []int // of its phrases, which FTS5 numbers as they are written
}

// write quotes each term. None holds a quote, so none is ever taken for syntax.
func (f *ftsQuery) write(q search.Query) {
	switch q := q.(type) {
	case *search.Phrase:
		f.counters = append(f.counters, q.Counter)
		for i, t := range q.Terms {
			if i > 0 {
				f.WriteByte('+')
			}
			f.WriteString(`"` + t.Text + `"`)
			if t.Prefix {
				f.WriteByte('*')
			}
		}
	case search.Or:
		f.join(q, " OR ")
	case search.And:
		f.join(q, " AND ")
	}
}

func (f *ftsQuery) join(parts []search.Query, operator string) {
	f.WriteByte('(')
	for i, part := range parts {
		if not, ok := part.(search.Not); ok {
			f.WriteString(" NOT ")
			part = not.Query
		} else if i > 0 {
			f.WriteString(operator)
		}
		f.write(part)
	}
	f.WriteByte(')')
}

// An ftsScan is a scan as the SQL function visit gets it.
type ftsScan struct {
	*search.Scan
	counters []int
	counts   []float32
}

// scanTerms bypasses the rows of database/sql, which cost more than finding a
// match. Only a function that FTS5 calls can see a match's phrases.
func (*sqlite) scanTerms(c conn, scan *search.Scan) error {
	var q ftsQuery
	q.write(scan.Query)
	if scan.Counters == 0 {
		return stepMatches(c, q.String(), scan.Visit)
	}
	if hasBranches(scan.Query, false) {
		// FTS5 shows no phrase of a branch that fails, so they are counted beside the query.
		q.counters = slices.Repeat([]int{-1}, len(q.counters))
		q.WriteString(" AND ")
		q.write(search.Or(pluck(search.CountedPhrases(scan.Query), func(p *search.Phrase) search.Query { return p })))
	}
	return c.exec("SELECT 1 FROM search_terms WHERE search_terms MATCH $1 AND visit(search_terms, $2) ORDER BY rowid DESC LIMIT 1",
		q.String(), sqlite3.Pointer(&ftsScan{scan, q.counters, make([]float32, scan.Counters)}))
}

// hasBranches reports whether q has an And within an Or.
func hasBranches(q search.Query, inOr bool) bool {
	switch q := q.(type) {
	case search.Or:
		return slices.ContainsFunc(q, func(part search.Query) bool { return hasBranches(part, true) })
	case search.And:
		return inOr || slices.ContainsFunc(q, func(part search.Query) bool { return hasBranches(part, false) })
	}
	return false
}

func stepMatches(c conn, match string, visit func(entry int64) bool) error {
	session, err := c.db.(*sql.DB).Conn(c.ctx)
	if err != nil {
		return c.dialect.explain(err)
	}
	defer session.Close()
	return c.dialect.explain(session.Raw(func(driverConn any) error {
		raw := driverConn.(sqliteConn).Raw()
		defer raw.SetInterrupt(raw.SetInterrupt(c.ctx))
		stmt, _, err := raw.Prepare("SELECT rowid FROM search_terms WHERE search_terms MATCH ? ORDER BY rowid DESC")
		if err != nil {
			return err
		}
		defer stmt.Close()
		if err := stmt.BindText(1, match); err != nil {
			return err
		}
		for stmt.Step() {
			if !visit(stmt.ColumnInt64(0)) {
				break
			}
		}
		return stmt.Err()
	}))
}

func registerFTS(c *sqlite3.Conn) error {
	return fts5.RegisterCustom(c, func(api *fts5.API) error {
		return api.CreateFunction("visit", func(match fts5.Context, ctx sqlite3.Context, arg ...sqlite3.Value) {
			// A true result gives the statement its one row, and so ends it.
			scan, entry := arg[0].Pointer().(*ftsScan), match.RowID()
			if !scan.Visit(entry) {
				ctx.ResultBool(true)
			}
			if err := scan.count(match, entry); err != nil {
				ctx.ResultError(err)
			}
		})
	})
}

func (s *ftsScan) count(match fts5.Context, entry int64) error {
	if !s.Wants(entry) {
		return nil
	}
	n, err := match.InstCount()
	if err != nil {
		return err
	}
	clear(s.counts)
	for i := range n {
		phrase, _, _, err := match.Inst(i)
		if err != nil {
			return err
		}
		if counter := s.counters[phrase]; counter >= 0 {
			s.counts[counter]++
		}
	}
	s.Counted(entry, s.counts)
	return nil
}

func (*sqlite) firstMatches(q search.Query) (query, argument string) {
	var match ftsQuery
	match.write(q)
	return "SELECT rowid AS id FROM search_terms WHERE search_terms MATCH $1 ORDER BY rowid", match.String()
}
