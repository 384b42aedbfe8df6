package harvest

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
)

// Keys returns the keys by which an entry is recognized. It neither sanitizes
// nor copies, so that an unchanged entry costs next to nothing.
func Keys(e *feed.Entry) identity.Keys {
	keys := identity.KeysOf(e.ID, e.Link, e.Title, dateOf(e))
	var h fieldHash
	h.Reset()
	h.text(e.Title, e.Link, e.Content, summary(e), e.Language, e.Comments, e.Copyright, image(e))
	h.number(e.Published.Unix(), e.Updated.Unix(), int64(seconds(e)))
	for _, a := range e.Authors {
		h.text(a.Name, a.Email)
	}
	for _, c := range e.Categories {
		h.text(c.Term, c.Scheme, c.Label)
	}
	for _, file := range enclosures(e) {
		h.text(file.URL, file.Type)
		h.number(file.Length)
	}
	if e.Source != nil {
		h.text(e.Source.Title, e.Source.URL)
	}
	if e.Fiche != nil {
		h.fiche(e.Fiche)
	}
	keys.Content = int64(h.Sum64())
	return keys
}

// A fieldHash hashes a run of fields. Its writes cannot fail.
type fieldHash struct{ xxhash.Digest }

func (h *fieldHash) text(fields ...string) {
	for _, f := range fields {
		h.number(int64(len(f)))
		_, _ = h.WriteString(f)
	}
}

func (h *fieldHash) number(fields ...int64) {
	var b [8]byte
	for _, f := range fields {
		_, _ = h.Write(binary.LittleEndian.AppendUint64(b[:0], uint64(f)))
	}
}

// fiche hashes what is stored of a fiche beyond its entry's core.
func (h *fieldHash) fiche(f *feed.Fiche) {
	h.text(f.Corpus, f.ID, f.Date, f.Icon)
	h.number(int64(len(f.Complements)), int64(len(f.Attributes)))
	h.text(f.Complements...)
	for _, a := range f.Attributes {
		h.text(a.Name)
		h.text(a.Values...)
	}
	for _, k := range f.Keywords {
		h.text(k.Thesaurus, k.ID)
		h.number(int64(k.Weight))
		for _, label := range k.Labels {
			h.text(label.Language, label.Text)
		}
	}
	if f.Place != nil {
		h.number(int64(math.Float64bits(f.Place.Latitude)), int64(math.Float64bits(f.Place.Longitude)))
	}
}
