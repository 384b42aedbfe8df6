package page

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// ErrNoItems is the error for a page on which no list of items is found.
var ErrNoItems = errors.New("no list of items was found on the page")

// Selectors say, in CSS, where a page's items are and where each part is within
// an item. Whatever is left empty is found automatically.
type Selectors struct {
	Item    string `json:"item,omitempty"`
	Title   string `json:"title,omitempty"`
	Link    string `json:"link,omitempty"`
	Date    string `json:"date,omitempty"`
	Summary string `json:"summary,omitempty"`
}

// Check returns an error for the first selector that is not CSS.
func (s Selectors) Check() error { return CheckSelectors(s.Item, s.Title, s.Link, s.Date, s.Summary) }

const maxTitle = 200

// Feed returns the page's repeating list of items as a feed. An entry's id is
// its link or, where that does not tell it apart, is made from its title.
func (p *Page) Feed(selectors Selectors) (*feed.Feed, error) {
	if err := selectors.Check(); err != nil {
		return nil, err
	}
	root, base, err := p.tree()
	if err != nil {
		return nil, err
	}
	var items []item
	if match, _ := compile(selectors.Item); match != nil {
		for _, n := range outermost(root, match) {
			items = append(items, item{nodes: withFollowers(n, match)})
		}
	} else {
		items = findList(root, base)
	}

	meta := p.Scan()
	f := &feed.Feed{Head: feed.Head{
		Title:       meta.Title,
		Link:        p.Address(),
		Description: string(appendEscaped(nil, meta.Description)),
		Language:    meta.Language,
		Icon:        meta.Icon,
	}}
	parts := newItemReader(selectors, base)
	for _, it := range items {
		if e := parts.entry(it); e.Title != "" {
			f.Entries = append(f.Entries, e)
		}
	}
	if len(f.Entries) == 0 {
		if selectors.Item != "" {
			return nil, fmt.Errorf("%w: nothing with any text matches %q", ErrNoItems, selectors.Item)
		}
		return nil, fmt.Errorf("%w: a CSS selector can say where its items are", ErrNoItems)
	}
	f.Entries = identify(f.Entries, f.Link)
	return f, nil
}

// identify gives each entry an id that does not depend on its place in the
// list, and drops repeats.
func identify(entries []*feed.Entry, pageURL string) []*feed.Entry {
	titles, shared := map[string]string{}, map[string]bool{"": true, pageURL: true}
	for _, e := range entries {
		if title, seen := titles[e.Link]; seen && title != e.Title {
			shared[e.Link] = true
		}
		titles[e.Link] = e.Title
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e *feed.Entry) bool {
		if e.ID = e.Link; shared[e.Link] {
			e.Link = cmp.Or(e.Link, pageURL)
			sum := sha256.Sum256([]byte(e.Link + "\n" + e.Title + "\n" + e.Published.Format(time.RFC3339)))
			e.ID = fmt.Sprintf("urn:sheaf:item:%x", sum[:12])
		}
		repeat := seen[e.ID]
		seen[e.ID] = true
		return repeat
	})
}

// An item is a run of sibling nodes, usually one, with its main link if known.
type item struct {
	nodes []*html.Node
	link  *html.Node
}

// withFollowers returns a heading or a term with what follows it up to the
// next, and any other node alone.
func withFollowers(n *html.Node, isNext func(*html.Node) bool) []*html.Node {
	if isHeading(n) || n.DataAtom == atom.Dt {
		return runFrom(n, func(next *html.Node) bool { return isNext(next) || next.DataAtom == n.DataAtom })
	}
	return []*html.Node{n}
}

func runFrom(n *html.Node, ends func(*html.Node) bool) []*html.Node {
	nodes := []*html.Node{n}
	for next := n.NextSibling; next != nil && !ends(next) && !is(atom.Footer, atom.Nav, atom.Aside)(next); next = next.NextSibling {
		nodes = append(nodes, next)
	}
	return nodes
}

// title returns the node that names the item, or nil.
func (it item) title() *html.Node {
	if heading := closest(it.link, isHeading); heading != nil && textOf(it.link) != "" {
		return it.link
	}
	if heading := find(it.nodes, func(n *html.Node) bool { return isHeading(n) && textOf(n) != "" }); heading != nil {
		return heading
	}
	if named := find(it.nodes, func(n *html.Node) bool {
		return hasHint(n, "title", "headline") && n != it.nodes[0] && textOf(n) != "" && find([]*html.Node{n}, is(atom.A)) == nil
	}); named != nil {
		return named
	}
	if it.link != nil {
		return it.link
	}
	var longest *html.Node
	length := 0
	for _, n := range it.nodes {
		for _, a := range outermost(n, isAnchor) {
			if l := len(textOf(a)); l > length {
				longest, length = a, l
			}
		}
	}
	return longest
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const month, day = `\pL{3,10}\.?`, `\d{1,2}(?:st|nd|rd|th|er|\.)?`
	return regexp.MustCompile(`\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}年\d{1,2}月\d{1,2}日|\d{1,2}\.\d{1,2}\.\d{4}|` +
		`\b` + day + ` (?:de )?` + month + `,? (?:de )?\d{4}|` + month + ` ` + day + `,? \d{4}`)
})

// dateIn returns the first date that the nodes show, or zero.
func dateIn(nodes []*html.Node) time.Time {
	if t := firstDate(attr(find(nodes, is(atom.Time)), "datetime")); !t.IsZero() {
		return t
	}
	var found time.Time
	find(nodes, func(n *html.Node) bool {
		// A date in a long text is something that the item mentions.
		if n.Type == html.TextNode && strings.ContainsAny(n.Data, "12") {
			if text := squeeze(n.Data); len(text) < 100 {
				found = firstDate(datePattern().FindString(text))
			}
		}
		return !found.IsZero()
	})
	return found
}

// An itemReader finds the parts of items. A nil selector means automatically.
type itemReader struct {
	title, link, date, summary cascadia.Selector
	base                       *url.URL
}

// newItemReader takes selectors that have been checked.
func newItemReader(s Selectors, base *url.URL) itemReader {
	r := itemReader{base: base}
	r.title, _ = compile(s.Title)
	r.link, _ = compile(s.Link)
	r.date, _ = compile(s.Date)
	r.summary, _ = compile(s.Summary)
	return r
}

// entry reads an item, and takes its title out of the tree.
func (r itemReader) entry(it item) *feed.Entry {
	title := it.title()
	if r.title != nil {
		title = find(it.nodes, r.title)
	}
	e := &feed.Entry{Link: r.address(it, title), Published: r.published(it)}
	e.Title = Excerpt(cmp.Or(strings.TrimRight(textOf(title), " ¶"), attr(it.link, "title"), textOf(it.nodes...)), maxTitle)

	body := slices.DeleteFunc(slices.Clone(it.nodes), func(n *html.Node) bool { return n == title })
	if r.summary != nil {
		body = nil
		for _, n := range it.nodes {
			body = append(body, outermost(n, r.summary)...)
		}
	} else if title != nil && len(body) == len(it.nodes) {
		if heading := closest(title, isHeading); heading != nil && textOf(heading) == textOf(title) {
			title = heading
		}
		body = slices.DeleteFunc(body, func(n *html.Node) bool { return n == title })
		if title.Parent != nil {
			title.Parent.RemoveChild(title)
		}
	}
	if content := sanitizeNodes(body, r.base); content.Text != "" || strings.Contains(content.HTML, "<img") {
		e.Summary = content.HTML
	}
	return e
}

func (r itemReader) address(it item, title *html.Node) string {
	link := it.link
	if r.link != nil {
		link = nil
		if n := find(it.nodes, r.link); n != nil {
			link = cmp.Or(find([]*html.Node{n}, isAnchor), closest(n, isAnchor))
		}
	} else if link == nil && title != nil {
		link = cmp.Or(closest(title, isAnchor), find([]*html.Node{title}, isAnchor))
	}
	href := attr(link, "href")
	if id := cmp.Or(attr(title, "id"), attr(it.nodes[0], "id")); href == "" && id != "" && isHeading(it.nodes[0]) {
		href = "#" + id
	}
	if href == "" && r.link == nil && !isHeading(it.nodes[0]) {
		href = attr(find(it.nodes, isAnchor), "href")
	}
	if address := absolute(r.base, href); uri.IsWeb(address) || !strings.Contains(address, ":") {
		return StripTracking(address)
	}
	return ""
}

func (r itemReader) published(it item) time.Time {
	if r.date == nil {
		return dateIn(it.nodes)
	}
	n := find(it.nodes, r.date)
	if n == nil {
		return time.Time{}
	}
	if t := firstDate(attr(n, "datetime"), attr(n, "content"), textOf(n)); !t.IsZero() {
		return t
	}
	return dateIn([]*html.Node{n})
}
