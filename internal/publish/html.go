package publish

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

const siteMapName = "sitemap.html"

//go:embed sitemap.html
var siteMapTemplate string

// A section is the pages of one top folder.
type section struct {
	Name  string
	Links []pageLink
}

type pageLink struct{ URL, Title string }

// siteMap adds the site map for visitors.
func (o *output) siteMap(s *site) error {
	sections := []section{{}}
	for _, it := range s.items {
		at := 0
		if folder, _, ok := strings.Cut(it.history.Path, "/"); ok && !strings.Contains(folder, "?") {
			name, _ := url.PathUnescape(folder) // the survey leaves no broken escape
			if name != sections[len(sections)-1].Name {
				sections = append(sections, section{Name: name})
			}
			at = len(sections) - 1
		}
		sections[at].Links = append(sections[at].Links, pageLink{it.URL, it.title()})
	}
	// A folder with one page in it is just that page.
	for _, alone := range sections[1:] {
		if len(alone.Links) == 1 {
			sections[0].Links = append(sections[0].Links, alone.Links[0])
		}
	}
	sections = append(sections[:1], slices.DeleteFunc(sections[1:], func(s section) bool { return len(s.Links) == 1 })...)

	var page bytes.Buffer
	err := template.Must(template.New("").Parse(siteMapTemplate)).Execute(&page, struct {
		Title, Language, Generator string
		Home                       survey.Base
		Sections                   []section
	}{s.Title, cmp.Or(s.Language, "en"), survey.Generator, s.base, sections})
	if err == nil {
		_, err = o.add(document{name: siteMapName, write: rendered(page.Bytes()), unchecked: true})
	}
	return err
}

// Snippets are the lines to paste into a site, so that what is published is found.
type Snippets struct {
	// Robots belongs in robots.txt, Links in each page's head, and Button in
	// its body. The last two are empty for a site without feeds.
	Robots, Links, Button string
}

// The feed symbol, white on its orange.
const buttonFormat = `<a href="%s" type="application/rss+xml" title="Subscribe"><svg role="img" aria-label="Subscribe" width="24" height="24" viewBox="0 0 24 24">` +
	`<rect width="24" height="24" rx="5" fill="#f26522"/><circle cx="7" cy="17" r="2" fill="#fff"/>` +
	`<path d="M5 11.5a7.5 7.5 0 0 1 7.5 7.5M5 6.5A12.5 12.5 0 0 1 17.5 19" fill="none" stroke="#fff" stroke-width="2.6"/></svg></a>`

// Snippets returns the lines for a published site.
func (l Layout) Snippets(s *state.State) Snippets {
	href := func(name string) string { return html.EscapeString(s.Base.File(name)) }
	snippets := Snippets{Robots: "Sitemap: " + s.Base.File(l.Sitemap.entrance(s.HasFile))}
	if !s.HasFile(rssName) {
		return snippets
	}
	var links []string
	for _, kind := range feedKinds {
		links = append(links, fmt.Sprintf(`<link rel="alternate" type="%s" title="%s (%s)" href="%s">`,
			kind.format.MediaType(), html.EscapeString(s.Title), kind.label, href(kind.name(0))))
	}
	snippets.Links, snippets.Button = strings.Join(links, "\n"), fmt.Sprintf(buttonFormat, href(rssName))
	return snippets
}
