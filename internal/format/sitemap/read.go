package sitemap

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/markup"
	"github.com/sheaf-feeds/sheaf/internal/ns"
	"github.com/sheaf-feeds/sheaf/internal/schema"
	"github.com/sheaf-feeds/sheaf/internal/stream"
	"github.com/sheaf-feeds/sheaf/internal/xmlread"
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
	readSet(r, out)
}

func readSet(r *xmlread.Reader, out *stream.Stream) {
	for kind := range r.Children(anyRoot) {
		switch kind {
		case url, sitemap:
			readURL(r, out)
		case urlset, index:
			readSet(r, out)
		default:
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
			xmlread.First(&e.Link, r.URL())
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

func readFrequency(r *xmlread.Reader) string {
	text := r.Bytes()
	if len(text) == 0 {
		return ""
	}
	for _, frequency := range frequencies {
		if schema.SameName(text, frequency) {
			return frequency
		}
	}
	r.BadValue(string(text), "one of "+strings.Join(frequencies[:], ", "))
	return ""
}

func readPriority(r *xmlread.Reader) *float64 {
	text := r.Bytes()
	if len(text) == 0 {
		return nil
	}
	p, err := strconv.ParseFloat(string(bytes.Replace(text, []byte(","), []byte("."), 1)), 64)
	if err != nil || !(0 <= p && p <= 1) {
		r.BadValue(string(text), "a number from 0 to 1")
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
