package publish

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
)

// OldMaxBytes is the limit on a sitemap's size that the protocol first had.
const OldMaxBytes = 10 << 20

const sitemapName = "sitemap.xml"

// A SitemapLayout says how the sitemaps are written.
type SitemapLayout struct {
	// Format is [feed.Sitemap], the default, or [feed.Sitemap084].
	Format feed.Format
	// MaxURLs and MaxBytes lower the protocol's limits.
	MaxURLs, MaxBytes int
	// Gzip compresses the sitemaps, under an index that keeps the usual name.
	Gzip bool
	// Plain leaves out images and translations.
	Plain bool
	// Stem and Ending, if set, name the files as sitemap_gen.py does.
	Stem, Ending string
	// Type is "mobile" or "news" for those kinds of sitemap_gen.py.
	Type string
}

// partName returns the name of a sitemap under an index, counting from 0.
func (l SitemapLayout) partName(i int) string {
	switch {
	case l.Stem != "" && i == 0:
		return l.Stem + l.Ending
	case l.Stem != "":
		return l.Stem + strconv.Itoa(i) + l.Ending
	case l.Gzip:
		return fmt.Sprintf("sitemap-%d.xml.gz", i+1)
	}
	return fmt.Sprintf("sitemap-%d.xml", i+1)
}

func (l SitemapLayout) indexName() string {
	if l.Stem == "" {
		return sitemapName
	}
	return l.Stem + "_index.xml"
}

// entrance returns the name of the file that leads to all addresses, given the
// files that there are.
func (l SitemapLayout) entrance(exists func(name string) bool) string {
	if l.Stem == "" || exists(l.indexName()) {
		return l.indexName()
	}
	return l.partName(0)
}

// sitemaps adds the sitemaps and, after them, any index.
func (o *output) sitemaps(s *site) error {
	l := o.Sitemap
	var index []*feed.Entry
	for rest := s.items; len(rest) > 0 || len(index) == 0; {
		data, n, err := l.fill(s, rest)
		if err != nil {
			return err
		}
		// The protocol has no way to list nothing, and sitemap_gen.py writes this.
		d := document{name: l.partName(len(index)), write: rendered(data), unchecked: n == 0}
		for _, it := range rest[:n] {
			d.first = latest(d.first, it.history.Modified)
		}
		alone := n == len(s.items) && (!l.Gzip || l.Stem != "")
		if alone && l.Stem == "" {
			d.name = sitemapName
		}
		file, err := o.add(d)
		if err != nil || alone {
			return err
		}
		index, rest = append(index, &feed.Entry{Link: s.base.File(d.name), Updated: file.Modified}), rest[n:]
	}
	_, err := o.add(document{name: l.indexName(), write: render(feed.SitemapIndex, feed.Head{}, index, same), stage: pointers})
	return err
}

// fill returns one sitemap of as many of the first items as fit, and their number.
func (l SitemapLayout) fill(s *site, items []item) (data []byte, n int, err error) {
	if len(items) == 0 {
		return []byte(xml.Header + xmlMark + `<urlset xmlns="` + ns.Sitemap.URI() + "\"/>\n"), 0, nil
	}
	limit := cmp.Or(l.MaxBytes, sitemap.MaxBytes)
	for n = min(len(items), cmp.Or(l.MaxURLs, sitemap.MaxURLs)); ; {
		var buf bytes.Buffer
		err = render(cmp.Or(l.Format, feed.Sitemap), feed.Head{}, items[:n], func(it item) *feed.Entry { return l.entry(s, it) })(&buf)
		data = buf.Bytes()
		switch full, isFull := errors.AsType[*feed.FullError](err); {
		case isFull:
			n = full.Written
		case err != nil || len(data) <= limit:
			return data, n, err
		default:
			n = int(int64(n) * int64(limit) / int64(len(data)))
		}
		if n == 0 {
			return nil, 0, fmt.Errorf("%s alone passes the sitemap's limit of %d bytes", items[0].URL, limit)
		}
	}
}

func (l SitemapLayout) entry(s *site, it item) *feed.Entry {
	e := &feed.Entry{Link: it.URL, Updated: it.history.Modified, ChangeFreq: it.ChangeFreq, Priority: it.Priority}
	switch {
	case l.Type == "mobile":
		e.Extensions = []feed.Element{{Space: "http://www.google.com/schemas/sitemap-mobile/1.0", Prefix: "mobile", Name: "mobile"}}
	case l.Type == "news":
		e.Page = &feed.Page{News: s.news(it)}
	case it.Content != nil && !l.Plain:
		e.Links = versionsOf(it)
		if len(it.Content.Images) > 0 {
			e.Page = new(feed.Page)
		}
		for _, image := range it.Content.Images {
			e.Page.Images = append(e.Page.Images, feed.PageImage{URL: image})
		}
	}
	return e
}

// versionsOf returns a page's translations, among which search engines want the page itself.
func versionsOf(it item) []feed.Link {
	own, others := feed.Link{Href: it.URL, Rel: feed.RelAlternate, Language: it.Content.Language}, it.Content.Translations
	isOwn := func(l feed.Link) bool { return l.Href == own.Href || strings.EqualFold(l.Language, own.Language) }
	if len(others) == 0 || own.Language == "" || slices.ContainsFunc(others, isOwn) {
		return others
	}
	return append(slices.Clip(others), own)
}

// news returns what a news sitemap says of a page, or nil if it has no date.
// The extension has come to require a title and a publication.
func (s *site) news(it item) *feed.News {
	news := *cmp.Or(it.News, new(feed.News))
	if news.Published = cmp.Or(news.Published, it.history.Modified); news.Published.IsZero() {
		return nil
	}
	news.Title, news.Publication = it.title(), feed.Publication{Name: s.Title, Language: cmp.Or(s.Language, "und")}
	return &news
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
