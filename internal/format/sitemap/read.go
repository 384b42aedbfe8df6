package sitemap

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Detect returns the kind of sitemap whose root r is at, or "".
func Detect(r *xmlread.Reader) feed.Format {
	switch {
	case schema.SameName(r.Name.Local, urlset.Name):
		return feed.Sitemap
	case schema.SameName(r.Name.Local, index.Name):
		return feed.SitemapIndex
	}
	return ""
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.Adopt(ns.Sitemap, ns.Sitemap084)
	entry := url
	if Detect(r) == feed.SitemapIndex {
		entry = sitemap
	}
	r.Rescue(entry, out, func() { readURL(r, out) })
	readSet(r, out)
}

func readSet(r *xmlread.Reader, out *stream.Stream) {
	unprefixed := len(r.Name.Prefix()) == 0
	for kind := range r.Children(anyRoot) {
		switch kind {
		case url, sitemap:
			if readURL(r, out); unprefixed {
				readPlainURLs(r, out, kind)
			}
		case urlset, index:
			readSet(r, out)
		case loc:
			r.Report(feed.MisplacedElement, "<%s> belongs in a <%s>, but is read", r.Name.Written, url.Name)
			sendURL(r, out, &feed.Entry{Link: r.URL()})
		default:
			if schema.SameName(r.Name.Written, url.Name) { // in a default namespace of its own
				r.Within(ns.Sitemap, func() { readURL(r, out) })
				continue
			}
			h := out.Head()
			h.Extensions = append(h.Extensions, r.Element())
		}
	}
}

func readURL(r *xmlread.Reader, out *stream.Stream) {
	e := new(feed.Entry)
	for kind := range r.Children(url) {
		switch kind {
		case loc:
			address := r.URL()
			if e.Link != "" && address != "" && address != e.Link {
				r.Report(feed.MisplacedElement, "a second <%s> is read as the next <%s>", loc.Name, url.Name)
				sendURL(r, out, e)
				e = new(feed.Entry)
			}
			xmlread.First(&e.Link, address)
		case lastmod:
			xmlread.First(&e.Updated, r.Date())
		case changefreq:
			xmlread.First(&e.ChangeFreq, readFrequency(r))
		case priority:
			xmlread.First(&e.Priority, readPriority(r))
		case translation:
			if l := (feed.Link{Href: r.AttrURL(href), Rel: strings.ToLower(r.Attr(rel)), Language: r.Attr(hreflang)}); l.Href != "" {
				xmlread.First(&l.Rel, feed.RelAlternate)
				e.Links = append(e.Links, l)
			}
		default:
			if !extensions.ReadChild(r, &e.Page) {
				e.Extensions = append(e.Extensions, r.Element())
			}
		}
	}
	if e.Link == "" && uri.IsWeb(string(bytes.TrimSpace(r.Text))) && !r.Cut {
		r.Report(feed.BadValue, "the address in <%s> needs a <%s> around it", r.Name.Written, loc.Name)
		e.Link = string(bytes.TrimSpace(r.Text))
	}
	sendURL(r, out, e)
}

func sendURL(r *xmlread.Reader, out *stream.Stream, e *feed.Entry) {
	switch {
	case r.Cut:
	case e.Link == "":
		r.Report(feed.BadValue, "<%s> has no address in a <%s>; left out", r.Name.Written, loc.Name)
	default:
		if e.Page != nil {
			fillFromPage(e, e.Page)
		}
		out.Entry(e)
	}
}

// readPlainURLs reads on as long as the elements are faultless and have nothing
// but the protocol's four children, in order. It does what readURL would, in half
// the time, and leaves the first other element to it.
func readPlainURLs(r *xmlread.Reader, out *stream.Stream, kind *schema.Element) {
	for {
		g := r.Glance()
		if !g.Start(kind.Name) {
			return
		}
		address, changed, frequency, weight := g.Leaf(loc.Name), g.Leaf(lastmod.Name), g.Leaf(changefreq.Name), g.Leaf(priority.Name)
		if !g.End(kind.Name) || len(address) == 0 {
			return
		}
		e := &feed.Entry{Link: uri.Resolve(r.Base(), r.String(address)), ChangeFreq: parseFrequency(frequency), Priority: parsePriority(weight)}
		if len(changed) > 0 {
			e.Updated, _ = date.Parse(r.String(changed)) // zero after an error
		}
		if e.Updated.IsZero() != (len(changed) == 0) || len(e.ChangeFreq) != len(frequency) || e.Priority == nil && len(weight) > 0 {
			return
		}
		r.Pass(&g)
		out.Entry(e)
	}
}

func readFrequency(r *xmlread.Reader) string {
	text := r.Bytes()
	frequency := parseFrequency(text)
	if len(frequency) != len(text) {
		r.BadValue(string(text), "one of "+strings.Join(frequencies[:], ", "))
	}
	return frequency
}

func parseFrequency(text []byte) string {
	for _, frequency := range frequencies {
		if schema.SameName(text, frequency) {
			return frequency
		}
	}
	return ""
}

func readPriority(r *xmlread.Reader) *float64 {
	text := r.Bytes()
	p := parsePriority(text)
	if p == nil && len(text) > 0 {
		r.BadValue(string(text), "a number from 0 to 1")
	}
	return p
}

// parsePriority forgives a decimal comma.
func parsePriority(text []byte) *float64 {
	switch {
	case len(text) == 0:
		return nil
	case len(text) == len("0.5") && text[0] == '0' && text[1] == '.' && text[2]-'0' <= 9:
		return new(float64(text[2]-'0') / 10)
	}
	p, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	if err != nil || !(0 <= p && p <= 1) {
		return nil
	}
	return &p
}

func fillFromPage(e *feed.Entry, p *feed.Page) {
	if n := p.News; n != nil {
		e.Title, e.Published, e.Language = markup.Plain(n.Title), n.Published, n.Publication.Language
		e.Categories = module.AppendKeywords(e.Categories, n.Keywords)
	}
	if len(p.Images) > 0 {
		e.Image = p.Images[0].URL
	}
	if len(p.Videos) == 1 { // the page of several is about none of them
		v := &p.Videos[0]
		xmlread.First(&e.Title, markup.Plain(v.Title))
		xmlread.First(&e.Published, v.Published)
		xmlread.First(&e.Image, v.Thumbnail)
		e.Summary = markup.Escape(v.Description)
	}
}
