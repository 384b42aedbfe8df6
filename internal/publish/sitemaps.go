package publish

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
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

// names returns the names of n sitemaps, and that of their index or "".
func (l SitemapLayout) names(n int) (parts []string, index string) {
	if l.Stem != "" {
		parts = []string{l.Stem + l.Ending}
		for i := 1; i < n; i++ {
			parts, index = append(parts, l.Stem+strconv.Itoa(i)+l.Ending), l.Stem+"_index.xml"
		}
		return parts, index
	}
	if n == 1 && !l.Gzip {
		return []string{sitemapName}, ""
	}
	for i := range n {
		if parts = append(parts, fmt.Sprintf("sitemap-%d.xml", i+1)); l.Gzip {
			parts[i] += ".gz"
		}
	}
	return parts, sitemapName
}

// entrance returns the name of the file that leads to all addresses, given the
// files that there are.
func (l SitemapLayout) entrance(exists func(name string) bool) string {
	parts, index := l.names(2)
	if l.Stem == "" || exists(index) {
		return index
	}
	return parts[0]
}

// sitemaps adds the sitemaps and, after them, any index.
func (o *output) sitemaps(s *site) error {
	l := o.Sitemap
	var parts [][]item
	var documents [][]byte
	for rest := s.items; len(rest) > 0 || len(parts) == 0; {
		data, n, err := l.fill(s, rest)
		if err != nil {
			return err
		}
		parts, documents, rest = append(parts, rest[:n]), append(documents, data), rest[n:]
	}
	names, indexName := l.names(len(parts))
	var index []*feed.Entry
	for i, name := range names {
		var newest time.Time
		for _, it := range parts[i] {
			newest = latest(newest, it.history.Modified)
		}
		// The protocol has no way to list nothing, and sitemap_gen.py writes this.
		file, err := o.add(document{name: name, write: rendered(documents[i]), first: newest, unchecked: len(parts[i]) == 0})
		if err != nil {
			return err
		}
		index = append(index, &feed.Entry{Link: s.base.File(name), Updated: file.Modified})
	}
	if indexName == "" {
		return nil
	}
	_, err := o.add(document{name: indexName, write: render(feed.SitemapIndex, feed.Head{}, index, same), stage: pointers})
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
		e.Links = it.Content.Translations
		if len(it.Content.Images) > 0 {
			e.Page = new(feed.Page)
		}
		for _, image := range it.Content.Images {
			e.Page.Images = append(e.Page.Images, feed.PageImage{URL: image})
		}
	}
	return e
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
