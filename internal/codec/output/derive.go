package output

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Everything here depends on the source alone, never on a clock: the same
// source gives the same bytes.

// note keeps what the head may need from one of the first entries.
func (d *Doc) note(e *feed.Entry) {
	if t := LastChange(e); t.After(d.newest) {
		d.newest = t
	}
	if d.firstLink == "" && uri.IsWeb(e.Link) {
		d.firstLink = e.Link
	}
}

// LastChange returns when an entry was updated, or else published.
func LastChange(e *feed.Entry) time.Time { return firstTime(e.Updated, e.Published) }

// FirstSeen returns when an entry was published, or else updated.
func FirstSeen(e *feed.Entry) time.Time { return firstTime(e.Published, e.Updated) }

func firstTime(a, b time.Time) time.Time {
	if a.IsZero() {
		return b
	}
	return a
}

// Short returns a text of the head that each entry may repeat, or "" if it is so
// long that the output would grow out of all proportion.
func Short(text string) string {
	if len(text) > 2048 {
		return ""
	}
	return text
}

// site returns the best guess at the site's address, or nil.
func (d *Doc) site() *url.URL {
	for _, address := range [...]string{d.Head.Link, d.Head.Self, d.firstLink} {
		if u, err := url.Parse(Short(address)); err == nil && u.Host != "" && isSite(address) {
			return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}
		}
	}
	return nil
}

// isSite reports whether an address is on the web, and can be written.
func isSite(address string) bool {
	fitted, _ := Fit(schema.URL, &schema.Facets{}, address)
	return uri.IsWeb(fitted)
}

// Host returns the name of the site's host, or "".
func (d *Doc) Host() string {
	if site := d.site(); site != nil {
		return site.Hostname()
	}
	return ""
}

// Name returns the title, or else the host's name.
func (d *Doc) Name() string { return cmp.Or(Short(d.Head.Title), d.Host(), "Untitled") }

// NeedTitle returns the title for a format that requires one; so with the other Need methods.
func (d *Doc) NeedTitle() string {
	if d.Head.Title != "" {
		return d.Head.Title
	}
	d.Derive("title", strconv.Quote(d.Name()))
	return d.Name()
}

// Home returns the site's absolute address, or about:blank.
func (d *Doc) Home() string {
	if isSite(Short(d.Head.Link)) {
		return d.Head.Link
	}
	if site := d.site(); site != nil {
		return site.String()
	}
	return "about:blank"
}

// NeedLink returns the site's absolute address.
func (d *Doc) NeedLink() string {
	home := d.Home()
	if home != d.Head.Link {
		d.Derive("link", home)
	}
	return home
}

// epoch dates what has no date at all.
var epoch = time.Unix(0, 0).UTC()

// NeedUpdated returns when the document last changed.
func (d *Doc) NeedUpdated() time.Time {
	if !d.Head.Updated.IsZero() {
		return d.Head.Updated
	}
	t := d.Head.Published
	if d.newest.After(t) {
		t = d.newest
	}
	t = firstTime(t, epoch)
	d.Derive("updated", t.Format(time.RFC3339))
	return t
}

// NeedEntryUpdated returns when an entry last changed.
func (d *Doc) NeedEntryUpdated(e *feed.Entry) time.Time {
	if t := LastChange(e); !t.IsZero() {
		return t
	}
	d.Derive("entries.updated", "the feed's own date, or else 1970-01-01")
	return firstTime(firstTime(d.Head.Updated, d.Head.Published), epoch)
}

// EntryTitle returns an entry's title. A sitemap's URL goes by its address.
func (d *Doc) EntryTitle(e *feed.Entry) string {
	if f := d.Head.Format; e.Title == "" && (f == feed.Sitemap || f == feed.SitemapIndex || f == feed.SitemapText) {
		d.Derive("entries.title", "the entry's link")
		return e.Link
	}
	return e.Title
}

// NeedType returns the media type of an enclosure.
func (d *Doc) NeedType(l *feed.Link) string {
	if check.Accepts(schema.MediaType, &schema.Facets{}, l.Type) {
		return l.Type
	}
	d.Derive("entries.enclosures.type", "what the file's name suggests")
	name, _, _ := strings.Cut(l.Href, "?")
	// Package mime's answers depend on the machine.
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case ".mp3":
		return "audio/mpeg"
	case ".m4a":
		return "audio/mp4"
	case ".ogg", ".opus":
		return "audio/ogg"
	case ".mp4", ".m4v":
		return "video/mp4"
	case ".jpg", ".jpeg":
		return "image/jpeg"
	case ".png", ".gif", ".webp":
		return "image/" + ext[1:]
	case ".pdf":
		return "application/pdf"
	}
	return "application/octet-stream"
}

// NeedID returns an id that no earlier entry has and that suits the format: the
// entry's own, or its link if it has none, or else a URN made from what it has.
func (d *Doc) NeedID(e *feed.Entry, suits func(string) bool) string {
	own := cmp.Or(e.ID, e.Link, e.Feed)
	fits := own != "" && suits(own)
	switch {
	case fits && d.Uses(own) == 0:
		if e.ID == "" {
			d.Derive("entries.id", "the entry's link")
		}
		return own
	case e.ID == "":
		d.Derive("entries.id", "a URN made from the entry")
	case fits:
		d.Change("entries.id", "replaced by a URN: an earlier entry has the same")
	default:
		d.Change("entries.id", "replaced by a URN made from it: the format needs a URI")
	}
	parts := []string{cmp.Or(Short(d.Head.ID), Short(d.Head.Link), Short(d.Head.Title)), own}
	if fits || own == "" {
		parts = append(parts, e.Title, e.Published.UTC().Format(time.RFC3339))
	}
	if own == "" && e.Title == "" {
		parts = append(parts, e.Summary, e.Content)
	}
	id := URN(parts...)
	if n := d.Uses(id); n > 0 {
		return URN(id, strconv.Itoa(n))
	}
	return id
}

// URN returns a name-based UUID (RFC 9562, version 5) in the namespace for URLs.
func URN(parts ...string) string {
	const namespace = "\x6b\xa7\xb8\x11\x9d\xad\x11\xd1\x80\xb4\x00\xc0\x4f\xd4\x30\xc8"
	sum := sha1.Sum([]byte(namespace + strings.Join(parts, "\n")))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
