package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Meta is what a page says about itself, in meta elements, Open Graph, JSON-LD
// and its own markup. Texts are plain, and addresses absolute.
type Meta struct {
	// Title is without the site's name, where the page tells them apart.
	Title, Description  string
	SiteName, Generator string
	Language            string
	Published, Modified time.Time
	// Authors are names, never email addresses.
	Authors, Keywords []string
	// IsArticle says that the page calls itself an article or a post.
	IsArticle bool

	// Redirect is where a refresh element sends the visitor.
	Canonical, Redirect string
	NoIndex, NoFollow   bool
	// Image stands for the page, and Images are those in its content.
	Image, Icon string
	Images      []string
	// Translations are its hreflang links.
	Translations []feed.Link

	// Text is the main content's, without the navigation around it.
	Text string

	base  *url.URL
	links []Link
}

// A Link is an anchor or a link element.
type Link struct {
	URL string
	// Rel and Type are in lower case.
	Rel, Type string
	// Title is an anchor's text, else the title attribute.
	Title    string
	IsAnchor bool
}

// Is reports whether the link has a relation.
func (l Link) Is(rel string) bool { return hasToken(l.Rel, rel) }

// Links returns the page's links in document order, without those that run scripts.
func (m *Meta) Links() []Link {
	links := make([]Link, 0, len(m.links))
	for _, l := range m.links {
		if l.URL = absolute(m.base, l.URL); l.URL != "" && !hasPrefixFold(l.URL, "javascript:") && !hasPrefixFold(l.URL, "data:") {
			links = append(links, l)
		}
	}
	return links
}

// Entry returns the page as an entry without content.
func (m *Meta) Entry(link string) *feed.Entry {
	e := &feed.Entry{
		Title:     m.Title,
		Summary:   string(appendEscaped(nil, m.Description)),
		Link:      link,
		Image:     m.Image,
		Published: m.Published,
		Updated:   m.Modified,
		Language:  m.Language,
	}
	for _, name := range m.Authors {
		e.Authors = append(e.Authors, feed.Person{Name: name})
	}
	for _, keyword := range m.Keywords {
		e.Categories = append(e.Categories, feed.Category{Term: keyword})
	}
	return e
}

// meta weighs what the scan found, the most deliberate source first.
func (s *scan) meta(base *url.URL) *Meta {
	m := &s.Meta
	m.base = base
	m.SiteName = s.first("og:site_name", "application-name")
	m.Title = withoutSiteName(cmp.Or(s.first("og:title"), s.linked.headline, s.first("dc.title", "twitter:title")), m.SiteName, "")
	m.Title = cmp.Or(m.Title, withoutSiteName(s.title, m.SiteName, s.heading), s.heading)
	m.Description = cmp.Or(s.first("description", "og:description", "dc.description", "twitter:description"), s.linked.description)
	m.Generator = s.first("generator")
	m.Language = strings.ReplaceAll(cmp.Or(m.Language, s.first("content-language", "dc.language", "og:locale"), s.linked.language), "_", "-")
	m.IsArticle = s.linked.isArticle || s.first("og:type") == "article"

	if s.articles > 1 && !m.IsArticle { // a list's dates are those of its items
		s.times = [2]string{}
	}
	m.Published = firstDate(s.first("article:published_time"), s.linked.published,
		s.first("datepublished", "dcterms.issued", "dcterms.created", "dc.date.issued", "dc.date", "dcterms.date", "date", "citation_publication_date"), s.times[0])
	m.Modified = firstDate(s.first("article:modified_time"), s.linked.modified,
		s.first("datemodified", "og:updated_time", "dcterms.modified", "last-modified"), s.times[1])

	for _, names := range [][]string{s.linked.authors, s.all("author", "dc.creator", "dcterms.creator", "citation_author", "article:author"), s.authorLinks()} {
		if m.Authors = distinct(names, withoutAddresses); len(m.Authors) > 0 {
			break
		}
	}
	keywords := strings.Join(slices.Concat(s.all("keywords", "news_keywords", "article:tag", "dc.subject"), s.linked.keywords), ",")
	m.Keywords = distinct(strings.FieldsFunc(keywords, func(r rune) bool { return strings.ContainsRune(",;，、", r) }), squeeze)

	m.Canonical, m.Redirect, m.Icon = absolute(base, m.Canonical), absolute(base, refreshTarget(s.first("refresh"))), absolute(base, m.Icon)
	m.Image = absolute(base, cmp.Or(s.first("og:image", "twitter:image"), s.linked.image))
	m.Images = distinct(m.Images, func(ref string) string { return absolute(base, ref) })
	for i := range m.Translations {
		m.Translations[i].Href = absolute(base, m.Translations[i].Href)
	}
	if m.Text = s.mainText.String(); m.Text == "" {
		m.Text = s.otherText.String()
	}
	return m
}

func (s *scan) first(names ...string) string {
	for _, name := range names {
		if values := s.named[name]; len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

func (s *scan) all(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, s.named[name]...)
	}
	return values
}

func (s *scan) authorLinks() (names []string) {
	for _, l := range s.links {
		if l.IsAnchor && l.Is("author") && s.articles <= 1 {
			names = append(names, l.Title)
		}
	}
	return names
}

// distinct returns the cleaned values that are neither empty nor repeats.
func distinct(values []string, clean func(string) string) (kept []string) {
	seen := make(map[string]bool, len(values))
	for _, value := range values {
		if value = clean(value); value != "" && !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

// withoutAddresses leaves the name in "News Desk <desk@example.org>".
func withoutAddresses(author string) string {
	words := strings.Fields(author)
	name := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(word, "@") || uri.IsWeb(word) })
	if len(name) == len(words) {
		return strings.Join(name, " ")
	}
	return strings.Trim(strings.Join(name, " "), "(),- ")
}

// withoutSiteName shortens "Post | Site" or "Site | Post", given either the
// site's name or the page's heading.
func withoutSiteName(title, site, heading string) string {
	for _, separator := range [...]string{" | ", " - ", " – ", " — ", " · ", " » ", " :: "} {
		if rest, ok := strings.CutSuffix(title, separator+site); ok {
			return rest
		}
		if rest, ok := strings.CutPrefix(title, site+separator); ok {
			return rest
		}
		if heading != "" && strings.HasPrefix(title, heading+separator) {
			return heading
		}
	}
	return title
}

func firstDate(spellings ...string) time.Time {
	for _, spelling := range spellings {
		if spelling == "" {
			continue
		}
		if t, err := date.Parse(spelling); err == nil {
			return t
		}
	}
	return time.Time{}
}

// refreshTarget returns the address in "0; url=/new".
func refreshTarget(content string) string {
	_, target, _ := strings.Cut(content, ";")
	if target = strings.TrimSpace(target); hasPrefixFold(target, "url") {
		_, target, _ = strings.Cut(target, "=")
	}
	return strings.Trim(target, ` '"`)
}
