// Package identity decides which entries of a document are ones already
// stored. It is pure, and works on hashes so that a document of any size can be
// matched without holding its text.
package identity

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Keys are the hashes by which an entry is recognized; zero means that it has
// no such key. They are stored, so the way they are computed must never change.
type Keys struct {
	ID    int64
	Link  int64
	Title int64 // of the title and the date together
	// Content changes when anything that is stored of the entry does.
	Content int64
}

// KeysOf returns an entry's keys, all but Content.
func KeysOf(id, link, title string, date time.Time) Keys {
	keys := Keys{ID: Hash(id), Link: Hash(NormalLink(link))}
	if title != "" && !date.IsZero() {
		keys.Title = Hash(strconv.FormatInt(date.Unix(), 10) + " " + title)
	}
	return keys
}

// Hash returns the key of a text, which is zero for an empty one.
func Hash(text string) int64 {
	if text == "" {
		return 0
	}
	return int64(xxhash.Sum64String(text))
}

// NormalLink drops from an address what changes without the page doing so: the
// scheme, "www.", a final slash, escapes and campaign parameters. The fragment
// stays, since many entries can be parts of one page.
func NormalLink(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return link
	}
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	host = strings.TrimSuffix(strings.TrimSuffix(host, ":80"), ":443")
	var kept []string
	for param := range strings.SplitSeq(u.RawQuery, "&") {
		if param != "" && !strings.HasPrefix(param, "utm_") {
			kept = append(kept, param)
		}
	}
	return host + strings.TrimSuffix(u.Path, "/") + "?" + strings.Join(kept, "&") + "#" + u.Fragment
}

// SameLink reports whether two links have the same [NormalLink].
func SameLink(a, b string) bool { return NormalLink(a) == NormalLink(b) }

// What [Match] says of an entry that is no stored one.
const (
	New = -1
	// Repeat is an exact copy of an earlier entry of the same document.
	Repeat = -2
)

// Match returns, for each entry of a document, the index of the stored entry
// that it is a version of, or [New] or [Repeat]. No two get the same index.
//
// Entries match by id. Those that share an id, or have none, are told apart by
// their content, else their link, else their title and date. Last, an entry may
// take over one whose id has left the document, by link or by title and date.
// Only a key that is unique on both sides counts: when in doubt an entry is
// new, since showing one twice is better than losing one.
func Match(stored, document []Keys) []int {
	m := matcher{stored: stored, document: document, taken: make([]bool, len(stored)), match: make([]int, len(document))}
	type version struct{ id, content int64 }
	versions := make(map[version]int, len(stored))
	for i, k := range stored {
		versions[version{k.ID, k.Content}] = i
	}
	for i, k := range document {
		v := version{k.ID, k.Content}
		if j, ok := versions[v]; ok {
			m.pair(i, j)
		} else {
			m.pair(i, New)
			m.open++
		}
		versions[v] = Repeat
	}

	listed := make(map[int64]bool, len(document))
	for _, k := range document {
		listed[k.ID] = k.ID != 0
	}
	always := func(Keys) bool { return true }
	idLeft := func(k Keys) bool { return !listed[k.ID] }
	m.by(always, func(k Keys) key { return key{value: k.ID} })
	m.by(always, func(k Keys) key { return key{id: k.ID, value: k.Link}.withID() })
	m.by(always, func(k Keys) key { return key{id: k.ID, value: k.Title}.withID() })
	m.by(idLeft, func(k Keys) key { return key{value: k.Link} })
	m.by(idLeft, func(k Keys) key { return key{value: k.Title} })
	return m.match
}

// A key is a value to match by, perhaps only among the entries of one id.
type key struct{ id, value int64 }

// withID voids a key that has no id.
func (k key) withID() key {
	if k.id == 0 {
		return key{}
	}
	return k
}

type matcher struct {
	stored, document []Keys
	taken            []bool
	match            []int
	open             int // entries of the document that are still New
}

func (m *matcher) pair(entry, stored int) {
	m.match[entry] = stored
	if stored >= 0 {
		m.taken[stored] = true
	}
}

// by pairs the unmatched entries whose key occurs once on each side.
func (m *matcher) by(eligible func(stored Keys) bool, keyOf func(Keys) key) {
	if m.open == 0 || len(m.stored) == 0 {
		return
	}
	type tally struct{ inStore, inDocument, stored int }
	tallies := make(map[key]*tally, m.open)
	for i, k := range m.document {
		if k := keyOf(k); m.match[i] == New && k.value != 0 {
			tallies[k] = new(tally)
		}
	}
	for i, k := range m.document {
		if t := tallies[keyOf(k)]; t != nil && m.match[i] != Repeat {
			t.inDocument++
		}
	}
	for i, k := range m.stored {
		if t := tallies[keyOf(k)]; t != nil {
			t.inStore++
			t.stored = i
		}
	}
	for i, k := range m.document {
		t := tallies[keyOf(k)]
		if m.match[i] == New && t != nil && t.inDocument == 1 && t.inStore == 1 && !m.taken[t.stored] && eligible(m.stored[t.stored]) {
			m.pair(i, t.stored)
			m.open--
		}
	}
}
