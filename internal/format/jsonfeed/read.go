// Package jsonfeed is JSON Feed 1 and 1.1.
package jsonfeed

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/jsonscan"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

type reader struct {
	*jsonscan.Scanner
	doc *input.Doc
	out *stream.Stream
}

// SkipJunk consumes what precedes a JSON Feed, such as a script's warning or a
// comment, and reports whether there is one to read.
func SkipJunk(doc *input.Doc) bool {
	const most = 4096
	doc.Need(most)
	w := doc.Window()
	before, _, found := bytes.Cut(w[:min(len(w), most)], []byte("jsonfeed.org"))
	start := bytes.LastIndexByte(before, '{')
	if !found || start < 0 || bytes.Contains(before[start:], []byte("}")) || bytes.Contains(before[:start], []byte("<title")) {
		return false
	}
	doc.Report(feed.JunkBeforeRoot, doc.Offset(), "text before the start of the document ignored")
	doc.Advance(start)
	return true
}

// Read reads a document that starts with "{".
func Read(doc *input.Doc, out *stream.Stream) {
	r := reader{Scanner: jsonscan.New(doc), doc: doc, out: out}
	out.Complete = module.CompleteHead
	isFeed := false
	for key := range r.Members() {
		switch string(key) {
		case keyVersion:
			version := r.text()
			isFeed = isFeed || strings.Contains(version, "jsonfeed")
			out.Head().Format = formatOf(version)
		case keyItems:
			if h := out.Head(); h.Format == "" {
				h.Format = feed.JSONFeed11
			}
			isFeed = true
			r.readItems()
		default:
			r.readMetadata(key, out.Head())
		}
	}
	if !isFeed {
		refuse(doc)
	}
	for r.Finish(); r.Resume(); {
		out.DropRepeats()
		for key := range r.Members() {
			if string(key) == keyItems {
				r.readItems()
			}
		}
	}
}

// Members yields keys in small letters, but for those of extensions.
func (r reader) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for key := range r.Scanner.Members() {
			if len(key) > 0 && 'A' <= key[0] && key[0] <= 'Z' {
				key = bytes.ToLower(key)
			}
			if !yield(key) {
				return
			}
		}
	}
}

func refuse(doc *input.Doc) {
	doc.Fail(fmt.Errorf("%w: it is JSON with neither a JSON Feed version nor items", feed.ErrUnknownFormat))
}

func formatOf(version string) feed.Format {
	if strings.Contains(version, "1.1") {
		return feed.JSONFeed11
	}
	return feed.JSONFeed1
}

func (r reader) readMetadata(key []byte, h *feed.Head) {
	switch string(key) {
	case keyTitle:
		h.Title = r.text()
	case keyDescription:
		h.Description = markup.Escape(r.text())
	case keyLanguage:
		h.Language = r.text()
	case keyHomePageURL:
		h.Links = r.appendLink(h.Links, feed.RelAlternate)
	case keyFeedURL:
		h.Links = r.appendLink(h.Links, feed.RelSelf)
	case keyNextURL:
		h.Links = r.appendLink(h.Links, feed.RelNext)
	case keyFavicon:
		h.Icon = r.url()
	case keyIcon:
		if url := r.url(); url != "" {
			h.Image = &feed.Image{URL: url}
		}
	case keyExpired:
		h.Expired = r.text() == "true"
	case keyAuthor, keyAuthors:
		r.readAuthors(string(key) == keyAuthors, &h.Authors)
	case keyHubs:
		for range r.Items() {
			for key := range r.Members() {
				if string(key) == keyURL {
					h.Links = r.appendLink(h.Links, feed.RelHub)
				}
			}
		}
	default:
		r.readExtension(key, &h.Modules)
	}
}

func (r reader) readItems() {
	for range r.Items() {
		switch r.Kind() {
		case jsonscan.Object:
			r.readItem()
		case jsonscan.Array:
			r.Report(feed.BadValue, "a list inside the items is read as more items")
			r.readItems()
		default:
			r.Report(feed.BadValue, "an item that is no object is left out")
		}
	}
}

func (r reader) readItem() {
	e := new(feed.Entry)
	var text, banner string
	isList := false
	for key := range r.Members() {
		switch string(key) {
		case keyID:
			e.ID = r.text()
		case keyURL:
			e.Links = r.appendLink(e.Links, feed.RelAlternate)
		case keyExternalURL:
			e.Links = r.appendLink(e.Links, feed.RelRelated)
		case keyTitle:
			e.Title = r.text()
		case keyContentHTML:
			e.Content = r.text()
		case keyContentText:
			text = r.text()
		case keySummary:
			e.Summary = markup.Escape(r.text())
		case keyImage:
			e.Image = r.url()
		case keyBannerImage:
			banner = r.url()
		case keyDatePublished:
			e.Published = r.date()
		case keyDateModified:
			e.Updated = r.date()
		case keyLanguage:
			e.Language = r.text()
		case keyAuthor, keyAuthors:
			r.readAuthors(string(key) == keyAuthors, &e.Authors)
		case keyTags:
			for range r.Items() {
				if tag := r.text(); tag != "" {
					e.Categories = appendPart(r, e.Categories, feed.Category{Term: tag})
				}
			}
		case keyAttachments:
			for range r.Items() {
				r.readAttachment(e)
			}
		default:
			// PHP prints an array that has gaps as an object, with numbers for keys.
			if len(key) > 0 && key[0]-'0' <= 9 && e.ID == "" && r.Kind() == jsonscan.Object {
				isList = true
				r.readItem()
			} else {
				r.readExtension(key, &e.Modules)
			}
		}
	}
	if r.Cut || isList && e.ID == "" {
		return
	}
	if e.Content == "" {
		e.Content = markup.Escape(text)
	}
	e.Image = cmp.Or(e.Image, banner)
	module.CompleteEntry(e)
	r.out.InheritAuthors(e)
	r.out.Entry(e)
}

// readAuthors reads "authors", which outranks version 1's "author".
func (r reader) readAuthors(plural bool, authors *[]feed.Person) {
	var people []feed.Person
	for range r.Items() {
		var p feed.Person
		if r.Kind() == jsonscan.String {
			p.Name = r.text()
		} else {
			p = r.readAuthor()
		}
		if p != (feed.Person{}) {
			people = appendPart(r, people, p)
		}
	}
	if len(people) > 0 && (plural || len(*authors) == 0) {
		*authors = people
	}
}

func (r reader) readAuthor() (p feed.Person) {
	for key := range r.Members() {
		switch string(key) {
		case keyName:
			p.Name = r.text()
		case keyURL:
			p.URL = r.url()
		}
	}
	if email, ok := strings.CutPrefix(p.URL, "mailto:"); ok {
		p.Email = email
	}
	return p
}

func (r reader) readAttachment(e *feed.Entry) {
	l := feed.Link{Rel: feed.RelEnclosure}
	for key := range r.Members() {
		switch string(key) {
		case keyURL:
			l.Href = r.url()
		case keyMimeType:
			l.Type = r.text()
		case keyTitle:
			l.Title = r.text()
		case keySize:
			l.Length = r.count()
		case keyDuration:
			if seconds := r.count(); seconds > 0 && e.ITunes == nil {
				e.ITunes = &feed.ITunes{Seconds: int(min(seconds, math.MaxInt32))}
			}
		}
	}
	if l.Href != "" {
		e.Links = appendPart(r, e.Links, l)
	}
}

func (r reader) readExtension(key []byte, m *feed.Modules) {
	if len(key) > 0 && key[0] == '_' {
		name := string(key)
		m.Extensions = appendPart(r, m.Extensions, feed.Element{Space: feed.JSONSpace, Name: name, Text: string(r.AppendValue(nil))})
	}
}

func appendPart[T any](r reader, list []T, part T) []T {
	if len(list) == r.doc.Limits.Parts {
		r.doc.FailTooMany()
	}
	return append(list, part)
}

func (r reader) text() string { return strings.TrimSpace(r.Text()) }

func (r reader) url() string {
	if ref := r.text(); ref != "" {
		return uri.Resolve(r.doc.Base, ref)
	}
	return ""
}

func (r reader) appendLink(links []feed.Link, rel string) []feed.Link {
	if href := r.url(); href != "" {
		return appendPart(r, links, feed.Link{Href: href, Rel: rel})
	}
	return links
}

func (r reader) date() time.Time {
	text := r.text()
	t, err := date.Parse(text)
	if err != nil && text != "" {
		r.Report(feed.BadDate, "%.80q: %v; left out", text, err)
	}
	return t
}

func (r reader) count() int64 {
	text := r.text()
	n, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil || !(0 <= n && n < math.MaxInt64) {
		r.Report(feed.BadValue, "%.80q is not a number; left out", text)
		return 0
	}
	return int64(n)
}
