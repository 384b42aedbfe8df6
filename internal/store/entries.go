package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/identity"
)

// A stored is a draft on its way into the tables.
type stored struct {
	*Draft
	id, source int64
	sortedAt   time.Time
}

// insertEntries gives the entries their ids and writes them.
func (tx *tx) insertEntries(entries []stored, private bool) error {
	if len(entries) == 0 {
		return nil
	}
	ids, err := tx.dialect.nextIDs(tx.conn, "entries", len(entries))
	if err != nil {
		return err
	}
	rows := make([]row, len(entries))
	for i := range entries {
		e := &entries[i]
		e.id = ids[i]
		rows[i] = row{e.id, e.source, private, e.keys.ID, e.keys.Link, e.keys.Title, e.keys.Content,
			tx.now, e.sortedAt, e.content.Language, !private && !e.Unlisted, e.Backlog}
	}
	err = tx.insertAll("entries (id, source_id, private, id_key, link_key, title_key, content_key, seen_at, sorted_at, language, listed, backlog)", "", rows)
	if err != nil {
		return err
	}
	return tx.insertContents(entries)
}

func (tx *tx) insertContents(entries []stored) error {
	for _, e := range entries {
		tx.toIndex = append(tx.toIndex, indexed{e.id, e.terms})
	}
	return tx.insertAll("contents (entry_id, published_at, updated_at, minutes, guid, title, link, author, keywords, excerpt, details, body)", "",
		pluck(entries, func(e stored) row {
			c := &e.content
			return row{e.id, c.Published, c.Updated, c.Minutes, c.GUID, c.Title, c.Link, c.Author,
				strings.Join(c.Keywords, "\n"), c.Excerpt, asJSON(&c.Details), e.body}
		}))
}

// deleteContents removes what entries say, and leaves their identities.
func (tx *tx) deleteContents(entries []int64) error {
	if len(entries) == 0 {
		return nil
	}
	tx.toUnindex = append(tx.toUnindex, entries...)
	return tx.exec("DELETE FROM contents WHERE entry_id = ANY($1)", entries)
}

// replaceEntries writes new versions in place, which leaves every mark as it is.
func (tx *tx) replaceEntries(drafts []*Draft) error {
	if len(drafts) == 0 {
		return nil
	}
	byID := make(map[int64]*Draft, len(drafts))
	for _, d := range drafts {
		byID[d.Replaces] = d
	}
	var entries []stored
	var e stored
	var seen time.Time
	err := tx.each(row{&e.id, &e.source, &seen, &e.sortedAt}, func() error {
		// An entry that gives only the date of its last edit keeps its place.
		if e.Draft = byID[e.id]; !e.content.Published.IsZero() {
			e.sortedAt = e.sortTime(seen)
		}
		entries = append(entries, e)
		return nil
	}, "SELECT id, source_id, seen_at, sorted_at FROM entries WHERE id = ANY($1) AND NOT expired",
		pluck(drafts, func(d *Draft) int64 { return d.Replaces }))
	if err != nil {
		return err
	}
	err = tx.updateAll("entries", "id_key = $2, link_key = $3, title_key = $4, content_key = $5, sorted_at = $6, language = $7", "id = $1",
		pluck(entries, func(e stored) row {
			return row{e.id, e.keys.ID, e.keys.Link, e.keys.Title, e.keys.Content, e.sortedAt, e.content.Language}
		}))
	if err != nil {
		return err
	}
	err = tx.updateAll("items", "sorted_at = $2, changed_at = $3", "entry_id = $1",
		pluck(entries, func(e stored) row { return row{e.id, e.sortedAt, tx.now} }))
	if err != nil {
		return err
	}
	if err := tx.deleteContents(pluck(entries, func(e stored) int64 { return e.id })); err != nil {
		return err
	}
	return tx.insertContents(entries)
}

// A Known is a stored entry of a source, as much as is needed to recognize it.
type Known struct {
	ID   int64
	Keys identity.Keys
	// Date is where it sorts.
	Date time.Time
	// Listed says that it was in the source's last document.
	Listed, Withdrawn bool
	// Expired says that retention has removed it.
	Expired bool
}

const keyColumns = "e.id_key, e.link_key, e.title_key, e.content_key"

func keyFields(k *identity.Keys) row { return row{&k.ID, &k.Link, &k.Title, &k.Content} }

// sharesKey is true of an entry e that has one of the keys in $2.
const sharesKey = "(e.id_key" + amongKeys + " OR e.link_key" + amongKeys + " OR e.title_key" + amongKeys + " OR e.content_key" + amongKeys + ")"

// amongKeys is hashed, where PostgreSQL would go through "= ANY($2)" for each entry.
const amongKeys = " IN (SELECT unnest($2::bigint[]))"

func flatten(keys []identity.Keys) []int64 {
	all := make([]int64, 0, 4*len(keys))
	for _, k := range keys {
		all = append(all, k.ID, k.Link, k.Title, k.Content)
	}
	return slices.DeleteFunc(all, func(key int64) bool { return key == 0 })
}

const selectKnown = "SELECT e.id, e.sorted_at, e.listed, e.withdrawn, e.expired, " + keyColumns + " FROM entries e WHERE source_id = $1 AND NOT private "

func (k *Known) fields() row {
	return append(row{&k.ID, &k.Date, &k.Listed, &k.Withdrawn, &k.Expired}, keyFields(&k.Keys)...)
}

// LastDates returns the later of the dates that its source gave each of some entries.
func (s *Store) LastDates(ctx context.Context, entries []int64) (map[int64]time.Time, error) {
	dates := make(map[int64]time.Time, len(entries))
	var id int64
	var published, updated time.Time
	err := s.read(ctx).each(row{&id, &published, &updated}, func() error {
		dates[id] = slices.MaxFunc([]time.Time{published, updated}, time.Time.Compare)
		return nil
	}, "SELECT entry_id, published_at, updated_at FROM contents WHERE entry_id = ANY($1)", entries)
	return dates, err
}

// AllKnown returns every entry of a source.
func (s *Store) AllKnown(ctx context.Context, source int64) ([]Known, error) {
	return list(s.read(ctx), (*Known).fields, selectKnown, source)
}

// Known returns at least those entries of a source that are listed or have one
// of the keys, which spares a short document the source's long history.
func (s *Store) Known(ctx context.Context, source int64, keys []identity.Keys) ([]Known, error) {
	// Up to this length, reading a history costs less than filtering it.
	short := 4*len(keys) + 50
	known, err := list(s.read(ctx), (*Known).fields, selectKnown+"LIMIT $2", source, short)
	if err != nil || len(known) < short {
		return known, err
	}
	return list(s.read(ctx), (*Known).fields, selectKnown+"AND (listed OR "+sharesKey+")", source, flatten(keys))
}
