package store

import (
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// Content is what an entry says. All but HTML is plain text.
type Content struct {
	// GUID is the id that the document gave it, if any.
	GUID                          string
	Title, Link, Author, Language string
	// Published and Updated are zero unless the document gave them.
	Published, Updated time.Time
	Keywords           []string
	// HTML is sanitized, with absolute addresses. Excerpt is the start of its
	// text, and Minutes the time that it takes to read.
	HTML    string
	Excerpt string
	Minutes int
	Details
}

// Details are the parts that most entries lack. They are stored as JSON, so a
// new one needs no migration.
type Details struct {
	Comments   string           `json:"comments,omitempty"`
	Image      string           `json:"image,omitempty"`
	Copyright  string           `json:"copyright,omitempty"`
	Enclosures []feed.Enclosure `json:"enclosures,omitempty"`
	// Seconds is how long the first enclosure plays.
	Seconds int `json:"seconds,omitzero"`
	// Via is the feed from which the source copied the entry.
	Via *feed.Source `json:"via,omitempty"`
	// Categories are set only where they say more than Keywords: a scheme or a label.
	Categories []feed.Category `json:"categories,omitempty"`
	// Fiche is the rest of what a catalogue says of a document.
	Fiche *feed.Fiche `json:"fiche,omitempty"`
}

// A Draft is an entry ready to be written. Making one does the costly work, so
// that little is left for the transaction.
type Draft struct {
	// Replaces is the id of the entry that this is a new version of, or 0.
	Replaces int64
	// Backlog makes a new entry start read for everyone: it comes from an
	// archive, or from the first load of a whole site.
	Backlog bool
	// Unlisted says that a new entry is not in the source's current document.
	Unlisted bool

	keys    identity.Keys
	content Content // without its HTML
	body    []byte
	terms   *search.Terms
	// document spares rules the reading back of the entry. It may be nil.
	document *search.Document
}

const excerptLength = 180

// Draft prepares an entry. Text is its HTML as plain text.
func (s *Store) Draft(keys identity.Keys, content Content, text string) *Draft {
	d := &Draft{keys: keys, content: content, body: pack(content.HTML), document: content.document(text)}
	d.content.HTML, d.terms = "", s.analyzer.Analyze(d.document)
	d.content.Excerpt, d.content.Minutes = page.Excerpt(text, excerptLength), ReadingMinutes(text)
	return d
}

// A packer compresses HTML. Each processor keeps to one from the pool, whose tables
// so stay in its cache. An encoder's own turns would hand them from core to core.
type packer struct {
	zip  *zstd.Encoder
	room []byte
}

var packers = sync.Pool{New: func() any {
	zip, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), // only a bad option fails
		zstd.WithWindowSize(1<<18), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	return &packer{zip: zip}
}}

func pack(html string) []byte {
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.room = append(slices.Grow(p.room[:0], 2*len(html)), html...)
	return append([]byte{}, p.zip.EncodeAll(p.room, p.room[len(html):])...)
}

// Trim lets go of the draft's text, unless a subscriber to the leased source has rules.
func (d *Draft) Trim(l *Lease) {
	if !l.ruled {
		d.document = nil
	}
}

// Size is about how many bytes the draft holds.
func (d *Draft) Size() int {
	size := len(d.body) + len(d.terms.Text) + 1024
	if d.document != nil {
		size += len(d.document.Body)
	}
	return size
}

// sortTime is the earlier of an entry's date and when it was first seen, so
// that a date in the future does not pin it to the top.
func (d *Draft) sortTime(seen time.Time) time.Time {
	date := d.content.Published
	if date.IsZero() {
		date = d.content.Updated
	}
	if date.IsZero() || date.After(seen) {
		return seen
	}
	return date
}

// ReadingMinutes goes by bytes, which suits every script about equally: 250
// English words or 500 Chinese characters a minute.
func ReadingMinutes(text string) int {
	const bytesAMinute = 1500
	return (len(text) + bytesAMinute - 1) / bytesAMinute
}

// A bodyColumn unpacks HTML as it is scanned.
type bodyColumn struct {
	unzip  *zstd.Decoder
	html   *string
	buffer []byte
}

func (c *bodyColumn) Scan(src any) (err error) {
	packed, _ := src.([]byte)
	c.buffer, err = c.unzip.DecodeAll(packed, c.buffer[:0])
	*c.html = string(c.buffer)
	return err
}

// contentColumns are of "contents c JOIN entries e". A body column must follow.
const contentColumns = "c.guid, c.title, c.link, c.author, e.language, c.published_at, c.updated_at, c.keywords, c.excerpt, c.minutes, c.details"

func (s *Store) contentFields(c *Content) row {
	return row{&c.GUID, &c.Title, &c.Link, &c.Author, &c.Language, &c.Published, &c.Updated, (*linesColumn)(&c.Keywords),
		&c.Excerpt, &c.Minutes, asJSON(&c.Details), &bodyColumn{unzip: s.unzip, html: &c.HTML}}
}
