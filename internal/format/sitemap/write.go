package sitemap

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// maxBytes084 is the limit of the days of version 0.84.
const maxBytes084 = 10 << 20

type encoder struct {
	*xmlwrite.Writer
	maxBytes int64
	articles int
	// The elements that nearly every URL repeats, once written.
	frequencies [len(frequencies)][]byte
	priorities  [11][]byte
}

// NewEncoder returns the encoder of any kind of sitemap.
func NewEncoder(d *output.Doc) output.Encoder {
	space, maxBytes := ns.Sitemap, int64(MaxBytes)
	if d.Format == feed.Sitemap084 {
		space, maxBytes = ns.Sitemap084, maxBytes084
	}
	switch d.Format {
	case feed.SitemapText:
		d.Holds(0, output.Link)
	case feed.SitemapIndex:
		d.Holds(0, output.Link|output.Updated|output.Published)
	default:
		d.Holds(0, output.Link|output.Updated|output.Published|output.ChangeFreq|output.Priority|output.Links|output.Extensions|fromPage)
	}
	d.HoldLittle()
	d.NeedEntry()
	w := xmlwrite.New(d, ns.Sitemap, space.URI(), 1)
	w.Flat = 1
	return &encoder{Writer: w, maxBytes: maxBytes}
}

// fromPage are the fields that a page's extensions give.
const fromPage = output.Page | output.Title | output.Summary | output.Image | output.Language | output.Categories

func (w *encoder) Begin() {
	switch w.Format {
	case feed.SitemapText:
	case feed.SitemapIndex:
		w.Root("", index, nil, func() {})
	default:
		w.Root("", urlset, nil, func() {})
	}
}

func (w *encoder) End() {
	if w.Format != feed.SitemapText {
		w.Close()
	}
}

func (w *encoder) Entry(e *feed.Entry) bool {
	address := w.address(e.Link)
	if address == "" {
		return false
	}
	if w.Count == MaxURLs {
		w.Stop(&feed.FullError{Written: w.Seen, Limit: strconv.Itoa(MaxURLs) + " URLs"})
		return false
	}
	if !e.Published.IsZero() && !e.Updated.IsZero() && e.Page == nil {
		w.Lose(output.Published)
	}
	before := len(w.Buf)
	switch w.Format {
	case feed.SitemapText:
		w.Buf = append(append(w.Buf, address...), '\n')
	case feed.SitemapIndex:
		w.Open(sitemap)
		w.LeafAsIs(loc, address)
		w.Date(lastmod, output.LastChange(e))
		w.Writer.End()
	default:
		w.writeURL(e, address)
	}
	if w.Size() <= w.maxBytes-xmlwrite.MaxRoot {
		return true
	}
	if w.Buf = w.Buf[:before]; w.Count == 0 {
		w.Change("entries", "left out: one is larger than a whole sitemap may be")
	} else {
		w.Stop(&feed.FullError{Written: w.Seen, Limit: strconv.FormatInt(w.maxBytes>>20, 10) + " MiB"})
	}
	return false
}

// address returns a link as a sitemap holds it, or "" if it cannot.
func (w *encoder) address(link string) string {
	switch fitted := xmlwrite.Fit(loc, link); {
	case fitted == "" && link != "" && uri.Scheme(link) == "":
		w.Change("entries", output.Relative)
	case len(fitted) < minLoc || len(fitted) > maxLoc || !strings.HasPrefix(fitted, "https://") && !uri.IsWeb(fitted):
		w.Change("entries", "left out: a sitemap needs an http or https link of 12 to 2048 characters")
	case fitted != link:
		return w.Mend(loc, link)
	default:
		return link
	}
	return ""
}

func (w *encoder) writeURL(e *feed.Entry, address string) {
	w.Open(url)
	w.LeafAsIs(loc, address)
	if e.Page == nil {
		w.Date(lastmod, output.LastChange(e))
		w.Lose(fromPage)
	} else {
		w.Date(lastmod, e.Updated)
	}
	if i := slices.Index(frequencies[:], e.ChangeFreq); i >= 0 {
		w.Stock(&w.frequencies[i], changefreq, e.ChangeFreq)
	} else {
		w.Leaf(changefreq, e.ChangeFreq)
	}
	if e.Priority != nil {
		w.writePriority(*e.Priority)
	}
	if e.Page != nil {
		w.writePage(e.Page)
	}
	if len(e.Links)+len(e.Extensions) > 0 {
		w.writeOthers(e)
	}
	w.Writer.End()
}

// writePage writes as much of the extensions as Google's limits allow.
func (w *encoder) writePage(whole *feed.Page) {
	p := feed.Page{Images: whole.Images[:min(len(whole.Images), maxImages)], News: whole.News}
	if len(p.Images) < len(whole.Images) {
		w.Change("entries.page.images", "left out after the first "+strconv.Itoa(maxImages))
	}
	if p.News != nil {
		if w.articles++; w.articles > maxNews {
			w.Change("entries.page.news", "left out after the first "+strconv.Itoa(maxNews)+" of the file")
			p.News = nil
		}
	}
	extensions.WriteChildren(w.Writer, &p)
	for _, v := range whole.Videos {
		if len(v.Tags) > maxTags {
			w.Change("entries.page.videos.tags", "left out after the first "+strconv.Itoa(maxTags))
			v.Tags = v.Tags[:maxTags]
		}
		w.Pruned(extensionRules, schema.InEntry, func() { video.Write(w.Writer, &v) })
	}
}

func extensionRules(c *check.Checker) {
	c.Modules, c.Special = modules(), func(kind *schema.Element) {
		if kind == video.Element {
			checkVideo(c)
		}
	}
}

func (w *encoder) writePriority(p float64) {
	const tenths = "0.00.10.20.30.40.50.60.70.80.91.0"
	switch n := int(p*10 + 0.5); {
	case !(0 <= p && p <= 1):
		w.Change("entries.priority", "left out: it must be from 0 to 1")
	case float64(n)/10 == p:
		w.Stock(&w.priorities[n], priority, tenths[3*n:][:3])
	default:
		w.LeafAsIs(priority, strconv.FormatFloat(p, 'f', -1, 64))
	}
}

// writeOthers writes translations and unknown elements. Those of a feed mean
// nothing to a crawler, and would make the sitemap fail its schema.
func (w *encoder) writeOthers(e *feed.Entry) {
	if from := w.Head.Format; from != "" && from != feed.Sitemap && from != feed.Sitemap084 {
		w.Lose(output.Links | output.Extensions)
		return
	}
	for _, l := range e.Links {
		if l.Language == "" {
			if l.Href != e.Link {
				w.Change("entries.links", "left out: the format holds only translations")
			}
			continue
		}
		w.Start(translation)
		w.AttrAsIs(rel, feed.RelAlternate)
		w.Attr(hreflang, l.Language)
		w.Attr(href, l.Href)
		w.Writer.End()
	}
	w.Pruned(extensionRules, schema.InEntry, func() {
		for i := range e.Extensions {
			w.Element(&e.Extensions[i])
		}
	})
}
