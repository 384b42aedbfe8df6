package store

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A termIndex is the inverted index, which each database has in its own way.
type termIndex interface {
	// addTerms indexes entries, given by rising id, that the index does not have.
	addTerms(c conn, entries []indexed) error
	// commitSize is that of [Store.CommitSize].
	commitSize() int
	// tidyTerms follows a commit that added terms, with upkeep that should hold no lock.
	tidyTerms(ctx context.Context)
	removeTerms(c conn, entries []int64) error
	clearTerms(c conn) error
	// scanTerms is the Scan of [search.Index].
	scanTerms(c conn, scan *search.Scan) error
	// firstMatches returns a query for the rising ids of the entries that match, and its one argument.
	firstMatches(q search.Query) (query, argument string)
}

// An indexed is an entry on its way into the index.
type indexed struct {
	id int64
	*search.Terms
}

// document returns what search sees of an entry, whose HTML has the text.
func (c *Content) document(text string) *search.Document {
	doc := &search.Document{Title: c.Title, Body: text, Language: c.Language, Link: c.Link, Authors: []string{c.Author}}
	if c.Fiche != nil {
		c.describeFiche(doc)
		return doc
	}
	for _, name := range c.Keywords {
		keyword := search.Keyword{Name: name}
		for _, category := range c.Categories {
			if category.Label == name && category.Term != name {
				keyword.Labels = append(keyword.Labels, search.Label{Text: category.Term})
			}
		}
		doc.Keywords = append(doc.Keywords, keyword)
	}
	return doc
}

// describeFiche makes a fiche's text its subtitle, unless an article has replaced
// that, and lets it be found by its complements, its attributes and every label
// of its keywords.
func (c *Content) describeFiche(doc *search.Document) {
	const longestSubtitle = 1000
	if len(doc.Body) <= longestSubtitle {
		doc.Subtitle, doc.Body = doc.Body, ""
	}
	texts := append([]string{doc.Body}, c.Fiche.Complements...)
	for _, a := range c.Fiche.Attributes {
		texts = append(texts, slices.DeleteFunc(slices.Clone(a.Values), fetch.IsURL)...)
	}
	doc.Body = strings.Join(texts, "\n")
	for _, k := range c.Fiche.Keywords {
		keyword := search.Keyword{Name: cmp.Or(k.Labels.In(c.Language), k.ID)}
		for _, label := range k.Labels {
			keyword.Labels = append(keyword.Labels, search.Label{Text: label.Text, Language: label.Language})
		}
		doc.Keywords = append(doc.Keywords, keyword)
	}
}

// Subject prepares an item, with its HTML, to be tried against queries.
func (s *Store) Subject(item *Item) *search.Subject {
	doc := item.document(page.Text(item.HTML))
	doc.Date = item.Date
	return s.analyzer.Subject(doc)
}

// updateIndex ends a transaction. It comes last because FTS5 writes out all
// that it has gathered at the next statement that may have to be undone.
func (tx *tx) updateIndex() error {
	if len(tx.toUnindex) > 0 {
		holders, err := column[int64](tx.conn, "SELECT subscription_id FROM items WHERE entry_id = ANY($1)", tx.toUnindex)
		if err != nil {
			return err
		}
		tx.revise(holders...)
		if err := tx.exec("DELETE FROM search_entries WHERE entry_id = ANY($1)", tx.toUnindex); err != nil {
			return err
		}
		if err := tx.dialect.removeTerms(tx.conn, tx.toUnindex); err != nil {
			return err
		}
	}
	if err := tx.saveRevisions(); err != nil || len(tx.toIndex) == 0 {
		return err
	}
	slices.SortFunc(tx.toIndex, func(a, b indexed) int { return cmp.Compare(a.id, b.id) })
	words, stored := tx.store.analyzer.NewWords()
	tx.committed = func() {
		stored()
		tx.dialect.tidyTerms(tx.ctx)
	}
	for batch := range slices.Chunk(words, 1000) { // as rows, they take three times the memory
		err := tx.insertAll("search_words (stem, language, spelling, form)", "ON CONFLICT DO NOTHING",
			pluck(batch, func(w search.Word) row { return row{w.Stem, w.Language, w.Spelling, w.Form} }))
		if err != nil {
			return err
		}
	}
	err := tx.insertAll("search_entries (entry_id, length, title_length, labels)", "", pluck(tx.toIndex, func(e indexed) row {
		return row{e.id, e.Length, e.TitleLength, e.Site + "\n" + e.Language + "\n" + e.Keywords}
	}))
	if err != nil {
		return err
	}
	return tx.dialect.addTerms(tx.conn, tx.toIndex)
}

func parseLabels(lines string) (l search.Labels) {
	l.Site, lines, _ = strings.Cut(lines, "\n")
	l.Language, l.Keywords, _ = strings.Cut(lines, "\n")
	return l
}

// openIndex rebuilds an index that another analyzer made, or finishes a
// rebuild that was cut short. Nodes that start together share the work.
func (s *Store) openIndex(ctx context.Context, defaultLanguage string) error {
	wanted := search.Language(defaultLanguage)
	if wanted == "" && defaultLanguage != "" {
		return fault.Invalid.Errorf("%q is not a language code, like en or pt-BR", defaultLanguage)
	}
	var version int
	var stored, language string
	var complete bool
	current := func(c conn) (bool, error) {
		err := c.get("SELECT version, language, complete FROM search_state").scan(&version, &stored, &complete)
		// Another process may have chosen since the last look, so each look decides anew.
		language = cmp.Or(wanted, stored)
		s.analyzer = search.NewAnalyzer(language)
		return version == search.Version && language == stored, err
	}
	ok, err := current(s.read(ctx))
	if err != nil || ok && complete {
		return err
	}
	err = s.write(ctx, func(tx *tx) error {
		if err := tx.dialect.takeTurn(tx.conn, turnIndex); err != nil {
			return err
		}
		if ok, err := current(tx.conn); ok || err != nil {
			return err
		}
		// Only here, as a running server remembers which words it has stored.
		if version != search.Version {
			if err := tx.exec("DELETE FROM search_words"); err != nil {
				return err
			}
		}
		if err := tx.exec("UPDATE search_state SET version = $1, language = $2", search.Version, language); err != nil {
			return err
		}
		return tx.clearIndex()
	})
	if err != nil {
		return err
	}
	return s.fillIndex(ctx)
}

// Reindex builds the search index anew from the entries. A server may run
// meanwhile, and finds what has been done so far.
func (s *Store) Reindex(ctx context.Context) error {
	err := s.write(ctx, func(tx *tx) error {
		if err := tx.dialect.takeTurn(tx.conn, turnIndex); err != nil {
			return err
		}
		return tx.clearIndex()
	})
	if err != nil {
		return err
	}
	return s.fillIndex(ctx)
}

func (tx *tx) clearIndex() error {
	if err := tx.exec("UPDATE search_state SET complete = false"); err != nil {
		return err
	}
	return tx.dialect.clearTerms(tx.conn)
}

const (
	indexBatch = 1000
	notIndexed = "NOT EXISTS (SELECT 1 FROM search_entries WHERE entry_id = c.entry_id)"
)

// fillIndex indexes every entry that the index lacks.
func (s *Store) fillIndex(ctx context.Context) error {
	for last, done := int64(0), 0; ; {
		ids, err := column[int64](s.read(ctx), "SELECT entry_id FROM contents c WHERE entry_id > $1 AND "+notIndexed+" ORDER BY entry_id LIMIT $2", last, indexBatch)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if err := s.write(ctx, func(tx *tx) error { return tx.indexStored(ids) }); err != nil {
			return err
		}
		if last, done = ids[len(ids)-1], done+len(ids); done%(20*indexBatch) == 0 {
			slog.InfoContext(ctx, "rebuilding the search index", "entries", done)
		}
	}
	return s.write(ctx, func(tx *tx) error {
		if err := tx.exec("SELECT 1 FROM accounts ORDER BY id FOR NO KEY UPDATE"); err != nil {
			return err
		}
		all, err := column[int64](tx.conn, "SELECT id FROM subscriptions")
		if err != nil {
			return err
		}
		tx.revise(all...)
		return tx.exec("UPDATE search_state SET complete = true")
	})
}

func (tx *tx) indexStored(entries []int64) error {
	// With their sources locked, no harvest is rewriting them.
	if err := tx.lockSourcesOf(entries); err != nil {
		return err
	}
	var id int64
	var c Content
	return tx.each(append(tx.store.contentFields(&c), &id), func() error {
		tx.toIndex = append(tx.toIndex, indexed{id, tx.store.analyzer.Analyze(c.document(page.Text(c.HTML)))})
		return nil
	}, "SELECT "+contentColumns+", c.body, e.id FROM contents c JOIN entries e ON e.id = c.entry_id WHERE c.entry_id = ANY($1) AND "+notIndexed, entries)
}
