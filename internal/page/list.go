package page

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

const (
	// maxRuns is how many runs of links are weighed, the longest first.
	maxRuns = 40
	// maxColumns is how many parts a run may be split into.
	maxColumns = 6
)

// A run is the links, or the headings without links, that stand at the same
// place in a page's structure. A list's titles are one; so is each menu.
type run struct {
	members []*html.Node
	// chrome says that they lie in the site's navigation, sidebars or comments.
	chrome bool
}

// findList returns the items of the run that reads most like a list of posts.
func findList(root *html.Node, base *url.URL) []item {
	var runs []*run
	for _, r := range gatherRuns(root) {
		runs = append(runs, r.byColumn()...)
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.weight(), a.weight()) })
	var best []item
	bestScore := 0.0
	for _, r := range runs[:min(len(runs), maxRuns)] {
		r.dropLookalikes(base)
		items := r.items()
		if score := r.score(items, base); score > bestScore {
			best, bestScore = items, score
		}
	}
	return best
}

func (r *run) weight() int {
	if r.chrome {
		return 0
	}
	return len(r.members)
}

// gatherRuns groups by the path of tags from the root. Only the last step's
// class counts, since those above vary from item to item ("post-12 odd").
func gatherRuns(root *html.Node) (runs []*run) {
	type step struct {
		parent int
		name   string
		chrome bool
	}
	paths, byPath := map[step]int{}, map[step]*run{}
	var walk func(n *html.Node, at step, inArticle bool)
	walk = func(n *html.Node, at step, inArticle bool) {
		if isAnchor(n) || isHeading(n) && find([]*html.Node{n}, isAnchor) == nil {
			at.name += "." + mainClass(n)
			if byPath[at] == nil {
				byPath[at] = &run{chrome: at.chrome}
				runs = append(runs, byPath[at])
			}
			byPath[at].members = append(byPath[at].members, n)
			return
		}
		if paths[at] == 0 {
			paths[at] = len(paths) + 1
		}
		inArticle = inArticle || is(atom.Article, atom.Main, atom.Li)(n)
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode && ruleFor([]byte(child.Data))&drop == 0 {
				chrome := at.chrome && child.DataAtom != atom.Main || isChrome(child, inArticle)
				walk(child, step{paths[at], child.Data, chrome}, inArticle)
			}
		}
	}
	walk(root, step{}, false)
	return runs
}

func mainClass(n *html.Node) string {
	class, _, _ := strings.Cut(attr(n, "class"), " ")
	return strings.TrimRightFunc(class, unicode.IsDigit)
}

// dropLookalikes removes members that share the run's tags but not its classes,
// if they read far less like items: a menu that is built as the list is.
func (r *run) dropLookalikes(base *url.URL) {
	classes := map[*html.Node]string{}
	parts := map[string]*run{}
	for _, member := range r.members {
		var path strings.Builder
		for n := range member.Ancestors() {
			path.WriteString(mainClass(n) + ">")
		}
		key := path.String()
		if classes[member] = key; parts[key] == nil {
			parts[key] = new(run)
		}
		parts[key].members = append(parts[key].members, member)
	}
	if len(parts) == 1 || len(parts) > maxColumns {
		return
	}
	best, averages := 0.0, map[string]float64{}
	for key, part := range parts {
		if len(part.members) > 1 {
			averages[key], _ = weigh(part.items(), base)
			best = max(best, averages[key])
		}
	}
	r.members = slices.DeleteFunc(r.members, func(n *html.Node) bool {
		average, weighed := averages[classes[n]]
		return weighed && average < best/2
	})
}

func isChrome(n *html.Node, inArticle bool) bool {
	switch n.DataAtom {
	case atom.Nav, atom.Aside, atom.Footer:
		return true
	case atom.Header:
		return !inArticle
	case atom.Html, atom.Body, atom.Main, atom.Article: // their classes describe the whole layout
		return false
	}
	return hasHint(n, "nav", "navbar", "navigation", "menu", "sidebar", "footer", "breadcrumb", "breadcrumbs",
		"pagination", "pager", "comments", "related", "share", "social", "tags", "blogroll", "complementary", "contentinfo")
}

// hasHint reports whether one of the words is part of a node's class, id or role.
func hasHint(n *html.Node, words ...string) bool {
	for _, a := range n.Attr {
		if a.Key != "class" && a.Key != "id" && a.Key != "role" {
			continue
		}
		for name := range strings.FieldsSeq(strings.ToLower(a.Val)) {
			parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
			describes := slices.ContainsFunc(parts, func(p string) bool { return p == "has" || p == "with" || p == "no" })
			if !describes && slices.ContainsFunc(parts, func(p string) bool { return slices.Contains(words, p) }) {
				return true
			}
		}
	}
	return false
}

// byColumn splits a run whose rows each hold several of its links, such as a
// title and an author, into the first of each row, the second, and so on.
func (r *run) byColumn() []*run {
	rows := map[*html.Node]int{}
	var columns []*run
	for _, n := range r.members {
		row := closest(n, is(atom.Li, atom.Tr, atom.Article, atom.Dt, atom.P))
		column := rows[row]
		if rows[row]++; column == len(columns) {
			columns = append(columns, &run{chrome: r.chrome})
		}
		columns[column].members = append(columns[column].members, n)
	}
	if len(rows) < 2 || slices.Max(slices.Collect(maps.Values(rows))) > maxColumns {
		return []*run{r}
	}
	return columns
}

// items grows each member into the largest part of the page that holds no other.
func (r *run) items() []item {
	// A picture and a title that lead to the same place are one item.
	var members []*html.Node
	for _, n := range r.members {
		if last := len(members) - 1; last < 0 || !isAnchor(n) || attr(n, "href") != attr(members[last], "href") {
			members = append(members, n)
		} else if textOf(members[last]) == "" {
			members[last] = n
		}
	}
	held := map[*html.Node]int{}
	for _, n := range members {
		for ; n != nil; n = n.Parent {
			held[n]++
		}
	}
	// An item that is alone in its section must not swallow the section.
	rises := make([]int, len(members))
	for i, n := range members {
		for ; n.Parent != nil && held[n.Parent] == 1; n = n.Parent {
			rises[i]++
		}
	}
	rise := slices.Min(rises)
	items := make([]item, len(members))
	for i, member := range members {
		top := member
		for range rise {
			top = top.Parent
		}
		isNext := func(n *html.Node) bool { return held[n] > 0 }
		items[i].nodes = withFollowers(top, isNext)
		if isAnchor(member) {
			items[i].link = member
			if top == member && find([]*html.Node{top}, isHeading) == nil {
				items[i].nodes = lineOf(top, isNext)
			}
		}
	}
	return items
}

// lineOf returns a bare link with the rest of its line, between two br elements.
func lineOf(link *html.Node, isNext func(*html.Node) bool) []*html.Node {
	ends := func(n *html.Node) bool {
		return isNext(n) || n.Type == html.ElementNode && ruleFor([]byte(n.Data))&breaks != 0
	}
	first := link
	for first.PrevSibling != nil && !ends(first.PrevSibling) {
		first = first.PrevSibling
	}
	if first.PrevSibling != nil && isNext(first.PrevSibling) { // what lies between two links is the earlier one's
		first = link
	}
	return runFrom(first, func(n *html.Node) bool { return n != link && ends(n) })
}

// score favours many good items outside the navigation. It is 0 for a run that is no list.
func (r *run) score(items []item, base *url.URL) float64 {
	const minAverage = 0.3
	average, dated := weigh(items, base)
	undatedHeadings := items[0].link == nil && 2*dated < len(items)
	if len(items) < 2 || average < minAverage || undatedHeadings || r.chrome && dated == 0 {
		return 0
	}
	// Length helps less and less, so that ten posts beat a hundred archive links.
	count := float64(len(items))
	score := average * min(count, 5+count/10, 10)
	if r.chrome {
		score /= 10
	}
	return score
}

// weigh returns how much the average item reads like a post, and how many have
// a date. A post has a title of its own, of several words, often as a heading.
func weigh(items []item, base *url.URL) (average float64, dated int) {
	const fullTitle = 40 // bytes
	var total float64
	seen := map[string]bool{}
	for _, it := range items {
		node := it.title()
		title, href := textOf(node), attr(it.link, "href")
		if _, err := strconv.Atoi(title); err == nil || seen[title] || href != "" && seen[href] {
			continue
		}
		seen[title], seen[href] = true, true
		value := float64(min(len(title), fullTitle)) / fullTitle
		if closest(node, isHeading) != nil {
			value += 0.5
		}
		if !dateIn(it.nodes).IsZero() {
			value++
			dated++
		}
		if closest(it.link, isHeading) == nil && node != it.link && find([]*html.Node{it.nodes[0]}, isAnchor) != it.link {
			value *= 0.8 // it borrows its title from a heading, as an author's link would
		}
		if it.link == nil {
			value *= 0.6
		} else if address := absolute(base, href); href[0] == '#' || base != nil && !uri.IsWeb(address) {
			value *= 0.4
		} else if inSentence(it) {
			value *= 0.2
		}
		total += value
	}
	return total / float64(len(items)), dated
}

// inSentence reports whether an item's link stands in the middle of prose.
func inSentence(it item) bool {
	const words = 30 // bytes; a date or a bullet is shorter
	before := it.link.PrevSibling
	return before != nil && before.Type == html.TextNode && len(squeeze(before.Data)) > words
}
