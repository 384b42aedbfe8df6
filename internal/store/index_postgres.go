package store

import (
	"bytes"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// What one tsvector holds, by "Text Search: Limitations" in PostgreSQL's manual.
const (
	lastPosition   = 16383
	maxOccurrences = 255
	maxVectorSize  = 1_000_000
)

// settleDelay is the pause in writing after which the index's pending list,
// which every search must read through, is merged into it.
const settleDelay = time.Second

func (p *postgres) addTerms(c conn, entries []indexed) error {
	var rows, sequels []row
	for _, e := range entries {
		whole, later := vectors(e.Text)
		rows = append(rows, row{e.id, len(later) > 0, whole})
		for _, vector := range later {
			sequels = append(sequels, row{e.id, vector})
		}
	}
	defer p.settle.Reset(settleDelay)
	// An insert that fills the pending list merges it, in as many passes over
	// the index as it takes to fit this.
	if err := c.exec("SET LOCAL work_mem = '64MB'"); err != nil {
		return err
	}
	if err := insertVectors(c, "search_terms (entry_id, continued, terms) SELECT c1, c2, CAST(c3 AS tsvector)", rows); err != nil {
		return err
	}
	return insertVectors(c, "search_sequels (entry_id, terms) SELECT c1, CAST(c2 AS tsvector)", sequels)
}

func insertVectors(c conn, insert string, rows []row) error {
	if len(rows) == 0 {
		return nil
	}
	from, columns, err := unnest(rows)
	if err != nil {
		return err
	}
	return c.exec("INSERT INTO "+insert+" FROM "+from, columns...)
}

// mergePending only saves time, so a failure can wait for the next pause or for autovacuum.
func (p *postgres) mergePending() {
	_, _ = p.db.Exec("SELECT gin_clean_pending_list('search_terms_index')")
}

// vectors returns a tsvector with every term of a text, and with as many of
// their positions as fit. The sequels have the other positions. Each overlaps
// the one before, so that any phrase is whole in one of them.
func vectors(text []byte) (whole string, sequels []string) {
	terms := bytes.Split(bytes.TrimSuffix(text, []byte(" ")), []byte(" "))
	if len(text) == 0 {
		return "", nil
	}
	first, n := vector(terms)
	size, seen := len(first), map[string]bool{}
	for _, term := range terms[n:] {
		if !seen[string(term)] && size < maxVectorSize {
			seen[string(term)] = true
			first = appendLexeme(first, term, lastPosition)
			size += len(term) + 5 // with its one position, as stored
		}
	}
	for n < len(terms) {
		var next []byte
		terms = terms[n-search.MaxQueryWords:]
		next, n = vector(terms)
		sequels = append(sequels, string(next))
	}
	return string(first), sequels
}

// vector returns a tsvector of the first n terms, which are all that fit.
func vector(terms [][]byte) (v []byte, n int) {
	var occurrences [256]int // terms that share a counter only end the vector early
	v = make([]byte, 0, 16*min(len(terms), lastPosition))
	for ; n < min(len(terms), lastPosition-2) && len(v) < maxVectorSize/4; n++ {
		counter := &occurrences[uint8(crc32.ChecksumIEEE(terms[n]))]
		if *counter++; *counter > maxOccurrences {
			break
		}
		v = appendLexeme(v, terms[n], n+1)
	}
	return v, n
}

// appendLexeme needs no quotes: a term holds no space, colon, quote or backslash.
func appendLexeme(v, term []byte, position int) []byte {
	return append(strconv.AppendInt(append(append(v, term...), ':'), int64(position), 10), ' ')
}

func (*postgres) removeTerms(c conn, entries []int64) error {
	return c.exec("WITH sequels AS (DELETE FROM search_sequels WHERE entry_id = ANY($1)) DELETE FROM search_terms WHERE entry_id = ANY($1)", entries)
}

func (*postgres) clearTerms(c conn) error {
	return c.exec("TRUNCATE search_entries, search_terms, search_sequels")
}

// tsquery joins a phrase's terms by an operator.
func tsquery(p *search.Phrase, operator string) string {
	return "(" + strings.Join(pluck(p.Terms, func(t search.Term) string {
		if t.Prefix {
			return "'" + t.Text + "':*"
		}
		return "'" + t.Text + "'"
	}), operator) + ")"
}

// candidates returns the tsquery for the index, which knows no positions. It is
// exact unless q has a phrase of several terms.
func candidates(q search.Query) (query string, exact bool) {
	join := func(parts []search.Query, operator string) (string, bool) {
		var kept []string
		exact := true
		for _, part := range parts {
			text, ok := candidates(part)
			if exact = exact && ok; text != "" {
				kept = append(kept, text)
			}
		}
		return "(" + strings.Join(kept, operator) + ")", exact
	}
	switch q := q.(type) {
	case *search.Phrase:
		return tsquery(q, " & "), len(q.Terms) == 1
	case search.Or:
		return join(q, " | ")
	case search.And:
		return join(q, " & ")
	case search.Not:
		if text, exact := candidates(q.Query); exact {
			return "!" + text, true
		}
	}
	return "", false
}

// condition returns q as an exact condition on "search_terms t".
func condition(q search.Query, where *clause) string {
	join := func(parts []search.Query, operator string) string {
		return "(" + strings.Join(pluck(parts, func(part search.Query) string { return condition(part, where) }), operator) + ")"
	}
	if text, exact := candidates(q); exact {
		return "t.terms @@ CAST(" + where.bind(text) + " AS tsquery)"
	}
	switch q := q.(type) {
	case *search.Phrase:
		holds := "terms @@ CAST(" + where.bind(tsquery(q, " <-> ")) + " AS tsquery)"
		return "(t." + holds + " OR t.continued AND (SELECT bool_or(" + holds + ") FROM search_sequels WHERE entry_id = t.entry_id))"
	case search.Or:
		return join(q, " OR ")
	case search.And:
		return join(q, " AND ")
	}
	return "NOT " + condition(q.(search.Not).Query, where)
}

func matching(q search.Query) *clause {
	text, exact := candidates(q)
	where := new(clause).and("t.terms @@ CAST(? AS tsquery)", text)
	if !exact {
		where.and(condition(q, where))
	}
	return where
}

func (*postgres) scanTerms(c conn, scan *search.Scan) error {
	where := matching(scan.Query)
	var entry int64
	var wanted []int64
	err := c.each(row{&entry}, func() error {
		if scan.Visit(entry) {
			wanted = append(wanted, entry)
		}
		return nil
	}, "SELECT entry_id FROM search_terms t WHERE "+where.String()+" ORDER BY entry_id + 0", where.args...) // not by walking the primary key
	if err != nil || len(wanted) == 0 {
		return err
	}
	return countPhrases(c, scan, wanted)
}

// countPhrases relies on ts_rank_cd, which gives 0.1 for each occurrence.
func countPhrases(c conn, scan *search.Scan, entries []int64) error {
	phrases := search.CountedPhrases(scan.Query)
	var entry, current int64
	var i int
	var rank float32
	counts := make([]float32, scan.Counters)
	report := func() {
		if current != 0 {
			scan.Counted(current, counts)
		}
		clear(counts)
	}
	err := c.each(row{&entry, &i, &rank}, func() error {
		if entry != current {
			report()
			current = entry
		}
		counts[phrases[i-1].Counter] += 10 * rank
		return nil
	}, `SELECT entry_id, n, ts_rank_cd(terms, phrase) FROM search_terms, unnest(CAST(CAST($2 AS text[]) AS tsquery[])) WITH ORDINALITY AS q (phrase, n)
		WHERE entry_id = ANY($1) AND (terms @@ phrase) IS TRUE ORDER BY entry_id, n`,
		entries, pluck(phrases, func(p *search.Phrase) string { return tsquery(p, " <-> ") }))
	report()
	return err
}

// shareOfTerms stops counting where a word is common by any measure.
func (*postgres) shareOfTerms(c conn, q search.Query) (float64, error) {
	text, _ := candidates(q)
	var n, first, last int64
	err := c.get(`SELECT count(*), (SELECT min(entry_id) FROM search_entries), (SELECT max(entry_id) FROM search_entries)
		FROM (SELECT 1 FROM search_terms WHERE terms @@ CAST($1 AS tsquery) LIMIT 50000) AS found`, text).scan(&n, &first, &last)
	return float64(n) / float64(last-first+1), err
}
