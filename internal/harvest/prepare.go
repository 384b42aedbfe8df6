package harvest

import (
	"cmp"
	"encoding/binary"
	"html"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// What is kept of one entry or source. Lengths are in characters.
const (
	maxLine        = 2000
	maxKeywords    = 200
	maxEnclosures  = 100
	untitledLength = 80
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

func dateOf(e *feed.Entry) time.Time {
	if e.Published.IsZero() {
		return e.Updated
	}
	return e.Published
}

// Prepare turns an entry into what is stored of it, with its HTML and every
// address made safe. It inherits its author and language from head.
func Prepare(s *store.Store, head *feed.Head, e *feed.Entry, keys identity.Keys) *store.Draft {
	// Only a local file's addresses are still relative.
	home := page.SafeURL(head.Link)
	site, _ := url.Parse(home)
	address := func(ref string) string {
		if safe := page.SafeURL(ref); safe != "" || ref == "" {
			return safe
		}
		return page.SafeURL(page.Resolve(site, ref))
	}
	link := address(e.Link)
	base := cmp.Or(page.SafeURL(e.Base), link, home)
	body := page.Sanitize(e.Content, base)
	if body.HTML == "" {
		body = page.Sanitize(summary(e), base)
	}
	c := store.Content{
		GUID:      e.ID,
		Title:     line(e.Title),
		Link:      link,
		Author:    cmp.Or(byline(e.Authors), byline(head.Authors)),
		Language:  line(cmp.Or(e.Language, head.Language)),
		Published: e.Published,
		Updated:   e.Updated,
		HTML:      body.HTML,
		Details: store.Details{
			Comments:  address(e.Comments),
			Image:     address(image(e)),
			Copyright: line(e.Copyright),
			Seconds:   seconds(e),
		},
	}
	if c.Title == "" {
		c.Title = cmp.Or(page.Excerpt(body.Text, untitledLength), link)
	}
	c.Keywords, c.Categories = keywords(e.Categories)
	for _, file := range enclosures(e) {
		if file.URL = address(file.URL); file.URL != "" {
			c.Enclosures = append(c.Enclosures, file)
		}
	}
	if e.Fiche != nil {
		c.Fiche, c.Categories = new(*e.Fiche), nil // its keywords say all that they do
		c.Fiche.Icon, c.Fiche.Keywords = address(e.Fiche.Icon), e.Fiche.Keywords[:min(len(e.Fiche.Keywords), maxKeywords)]
	}
	if e.Source != nil {
		c.Via = &feed.Source{Title: line(e.Source.Title), URL: address(e.Source.URL)}
	}
	return s.Draft(keys, c, body.Text)
}

// line returns a text on one line of bounded length.
func line(text string) string {
	if len(text) <= maxLine && !strings.ContainsAny(text, "\n\r\t") {
		return text
	}
	return page.Excerpt(text, maxLine)
}

// byline names people. An address alone names nobody, and is not for publishing.
func byline(people []feed.Person) string {
	var names []string
	for _, p := range people {
		if p.Name != "" {
			names = append(names, p.Name)
		}
	}
	return line(strings.Join(names, ", "))
}

// keywords returns the names of categories, and the categories if they say more.
func keywords(categories []feed.Category) (names []string, detailed []feed.Category) {
	categories = categories[:min(len(categories), maxKeywords)]
	for _, c := range categories {
		if name := line(cmp.Or(c.Label, c.Term)); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if c.Scheme != "" || c.Label != "" && c.Label != c.Term {
			detailed = categories
		}
	}
	return names, detailed
}

// summary returns an entry's summary as HTML, else its episode's or its video's.
func summary(e *feed.Entry) string {
	if e.Summary != "" {
		return e.Summary
	}
	if e.ITunes != nil && e.ITunes.Summary != "" {
		return paragraphs(e.ITunes.Summary)
	}
	for _, m := range media(e) {
		if d := m.Description; d != nil && d.Type == "html" {
			return d.Text
		} else if d != nil {
			return paragraphs(d.Text)
		}
	}
	return ""
}

func paragraphs(text string) string { return strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") }

func image(e *feed.Entry) string {
	if e.Image != "" {
		return e.Image
	}
	if e.ITunes != nil && e.ITunes.Image != "" {
		return e.ITunes.Image
	}
	for _, m := range media(e) {
		if len(m.Thumbnails) > 0 {
			return m.Thumbnails[0].URL
		}
		for _, c := range m.Contents {
			if c.Medium == "image" || strings.HasPrefix(c.Type, "image/") {
				return c.URL
			}
		}
	}
	return ""
}

// enclosures returns an entry's own, else the first playable file of each Media RSS group.
func enclosures(e *feed.Entry) []feed.Enclosure {
	files := e.Enclosures
	if len(files) == 0 {
		for _, m := range media(e) {
			if i := slices.IndexFunc(m.Contents, playable); i >= 0 {
				files = append(files, feed.Enclosure{URL: m.Contents[i].URL, Type: m.Contents[i].Type, Length: m.Contents[i].FileSize})
			}
		}
	}
	return files[:min(len(files), maxEnclosures)]
}

func playable(c feed.MediaContent) bool {
	return strings.HasPrefix(c.Type, "audio/") || strings.HasPrefix(c.Type, "video/")
}

func seconds(e *feed.Entry) int {
	if e.ITunes != nil && e.ITunes.Seconds > 0 {
		return e.ITunes.Seconds
	}
	for _, m := range media(e) {
		if i := slices.IndexFunc(m.Contents, playable); i >= 0 {
			return int(m.Contents[i].Seconds)
		}
	}
	return 0
}

// media returns an entry's Media RSS and its groups.
func media(e *feed.Entry) []feed.Media {
	if e.Media == nil {
		return nil
	}
	return append([]feed.Media{*e.Media}, e.Media.Groups...)
}
