package store

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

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
	if phrases := anyPhrase(q); phrases != nil { // as one, since each test fetches the vector anew
		holds := "terms @@ CAST(" + where.bind(anyOf(phrases)) + " AS tsquery)"
		return "(t." + holds + " OR t.continued AND (SELECT bool_or(" + holds + ") FROM search_sequels WHERE entry_id = t.entry_id))"
	}
	switch q := q.(type) {
	case search.Or:
		return join(q, " OR ")
	case search.And:
		return join(q, " AND ")
	}
	return "NOT " + condition(q.(search.Not).Query, where)
}

// anyPhrase returns the phrases of a query that asks for any one of them, or else nil.
func anyPhrase(q search.Query) (phrases []*search.Phrase) {
	parts, ok := q.(search.Or)
	if !ok {
		parts = search.Or{q}
	}
	for _, part := range parts {
		p, ok := part.(*search.Phrase)
		if !ok {
			return nil
		}
		phrases = append(phrases, p)
	}
	return phrases
}

func anyOf(phrases []*search.Phrase) string {
	return strings.Join(pluck(phrases, func(p *search.Phrase) string { return tsquery(p, " <-> ") }), " | ")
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
	// As one value, the ids cost a fraction of what their rows would.
	var packed []byte
	if err := c.get("SELECT string_agg(int8send(entry_id), '') FROM search_terms t WHERE "+where.String(), where.args...).scan(&packed); err != nil {
		return err
	}
	entries := make([]int64, len(packed)/8)
	for i := range entries {
		entries[i] = int64(binary.BigEndian.Uint64(packed[8*i:]))
	}
	slices.Sort(entries)
	slices.Reverse(entries)
	for i, entry := range entries {
		if !scan.Visit(entry) {
			entries = entries[:i+1]
			break
		}
	}
	if scan.Counters == 0 {
		return nil
	}
	if entries = slices.DeleteFunc(entries, func(entry int64) bool { return !scan.Wants(entry) }); len(entries) == 0 {
		return nil
	}
	return countPhrases(c, scan, entries)
}

// countPhrases relies on ts_rank_cd, which with these weights gives 1 for each occurrence.
// To delete nothing from a vector fetches it from TOAST once, and not for each phrase.
// As a plain join, it might go phrase by phrase, and keep the vectors on disk meanwhile.
func countPhrases(c conn, scan *search.Scan, entries []int64) error {
	byCounter := make([][]*search.Phrase, scan.Counters)
	for _, p := range search.CountedPhrases(scan.Query) {
		byCounter[p.Counter] = append(byCounter[p.Counter], p)
	}
	byCounter = slices.DeleteFunc(byCounter, func(phrases []*search.Phrase) bool { return phrases == nil })
	var entry, current int64
	var i int
	var count float32
	counts := make([]float32, scan.Counters)
	report := func() {
		if current != 0 {
			scan.Counted(current, counts)
		}
		clear(counts)
	}
	err := c.each(row{&entry, &i, &count}, func() error {
		if entry != current {
			report()
			current = entry
		}
		counts[byCounter[i-1][0].Counter] += count
		return nil
	}, `SELECT entry_id, n, occurrences
		FROM (SELECT entry_id, continued, ts_delete(terms, '') AS terms FROM search_terms WHERE entry_id = ANY($1)
			UNION ALL SELECT entry_id, true, ts_delete(terms, '') FROM search_sequels WHERE entry_id = ANY($1) OFFSET 0) AS fetched,
		LATERAL (SELECT n, ts_rank_cd('{1,1,1,1}', terms, phrase) -
				CASE WHEN continued THEN ts_rank_cd('{1,1,1,1}', ts_filter(terms, '{c}'), phrase) ELSE 0 END AS occurrences
			FROM unnest(CAST(CAST($2 AS text[]) AS tsquery[])) WITH ORDINALITY AS q (phrase, n) WHERE terms @@ phrase OFFSET 0) AS counted
		ORDER BY entry_id DESC`,
		entries, pluck(byCounter, anyOf))
	report()
	return err
}

// firstMatches reads no further than a word that is common by any measure needs, as rows lie in about the order of their ids.
func (*postgres) firstMatches(q search.Query) (query, argument string) {
	text, _ := candidates(q)
	return "SELECT id FROM (SELECT entry_id AS id FROM search_terms WHERE terms @@ CAST($1 AS tsquery) LIMIT 50000) AS found ORDER BY id", text
}
