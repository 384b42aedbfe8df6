package page

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tree parses the page, and returns what its references resolve against.
func (p *Page) tree() (*html.Node, *url.URL, error) {
	root, err := parseTree(p.markup, allocated)
	if err != nil {
		return nil, nil, fmt.Errorf("the page cannot be read: %w", err)
	}
	base := find([]*html.Node{root}, func(n *html.Node) bool { return n.DataAtom == atom.Base && attr(n, "href") != "" })
	return root, p.baseFrom(attr(base, "href")), nil
}

// maxSelector bounds a selector's length, and with it the cost of matching.
const maxSelector = 500

// compile returns nil for an empty selector.
func compile(selector string) (cascadia.Selector, error) {
	if strings.TrimSpace(selector) == "" {
		return nil, nil
	}
	if len(selector) > maxSelector {
		return nil, fmt.Errorf("a CSS selector may have at most %d characters", maxSelector)
	}
	compiled, err := cascadia.Compile(selector)
	if err != nil {
		return nil, fmt.Errorf("%q is not a CSS selector: %w", selector, err)
	}
	return compiled, nil
}

// CheckSelectors returns an error for the first that is neither empty nor a CSS selector.
func CheckSelectors(selectors ...string) error {
	for _, selector := range selectors {
		if _, err := compile(selector); err != nil {
			return err
		}
	}
	return nil
}

// outermost returns the matches that lie in no other match.
func outermost(n *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	if match(n) {
		return []*html.Node{n}
	}
	for child := range n.ChildNodes() {
		found = append(found, outermost(child, match)...)
	}
	return found
}

// find returns the first match among the nodes and their descendants, or nil.
func find(nodes []*html.Node, match func(*html.Node) bool) *html.Node {
	for _, n := range nodes {
		if match(n) {
			return n
		}
		for d := range n.Descendants() {
			if match(d) {
				return d
			}
		}
	}
	return nil
}

// closest returns the nearest match among a node and its ancestors, or nil.
func closest(n *html.Node, match func(*html.Node) bool) *html.Node {
	for n != nil && !match(n) {
		n = n.Parent
	}
	return n
}

func is(atoms ...atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(atoms, n.DataAtom) }
}

func isHeading(n *html.Node) bool { return is(atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)(n) }

func isAnchor(n *html.Node) bool { return n.DataAtom == atom.A && attr(n, "href") != "" }

// attr returns an attribute's value, trimmed. A nil node has none.
func attr(n *html.Node, name string) string {
	if n != nil {
		for _, a := range n.Attr {
			if a.Key == name {
				return strings.TrimSpace(a.Val)
			}
		}
	}
	return ""
}

// textOf returns the visible text of the nodes on one line.
func textOf(nodes ...*html.Node) string {
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
			return
		}
		r := ruleFor([]byte(n.Data))
		if r&drop != 0 {
			return
		}
		apart := r&breaks != 0 || n.DataAtom == atom.Time
		if apart {
			text.WriteByte(' ')
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
		if apart {
			text.WriteByte(' ')
		}
	}
	for _, n := range nodes {
		if n != nil {
			walk(n)
		}
	}
	return squeeze(text.String())
}

// sanitizeNodes returns the nodes as safe HTML.
func sanitizeNodes(nodes []*html.Node, base *url.URL) Content {
	var markup strings.Builder
	for _, n := range nodes {
		_ = html.Render(&markup, n) // fails only on trees that the parser does not build
	}
	if base == nil {
		return Sanitize(markup.String(), "")
	}
	return Sanitize(markup.String(), base.String())
}
