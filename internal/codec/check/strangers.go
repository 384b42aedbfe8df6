package check

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// isGrowing reports whether a vocabulary still gains names every year, so that
// one which the tables lack may be right.
func (c *Checker) isGrowing(space ns.Space) bool { return space == ns.Podcast || c.Growing }

// reportStranger reports the current start tag, which is of a known vocabulary
// but no child of parent. The module is nil for the format's own vocabulary.
func (c *Checker) reportStranger(parent, module *schema.Element) {
	outer, space, name := c.name(c.at-1), c.Space(), string(c.Name.Local)
	if c.belongsElsewhere(module) {
		c.Report(feed.MisplacedElement, "<%s> does not belong in <%s>", c.Name.Written, outer)
		return
	}
	var candidates []string
	for _, table := range [...]*schema.Element{parent, module} {
		for i := 0; table != nil && i < len(table.Children); i++ {
			if child := table.Children[i]; child.Space == space {
				candidates = append(candidates, child.Name)
			}
		}
	}
	code := feed.UnknownElement
	if c.isGrowing(space) {
		code = feed.Unregistered
	}
	note := c.Report(code, "<%s> is not a known element of <%s>", c.Name.Written, outer)
	if meant := nearest(name, candidates); meant != "" {
		note.Hint("Did you mean <" + strings.TrimSuffix(c.Written(), name) + meant + ">?")
	}
}

// belongsElsewhere reports whether the current start tag's name is in the tables
// of its module or of the elements around it.
func (c *Checker) belongsElsewhere(module *schema.Element) bool {
	const depth = 3
	if module != nil {
		return c.isWithin(module, depth)
	}
	for _, l := range c.levels[:c.at] {
		if l.kind != nil && c.isWithin(l.kind, depth) {
			return true
		}
	}
	return false
}

func (c *Checker) isWithin(parent *schema.Element, depth int) bool {
	if find(parent, c.Space(), c.Name.Local) != nil {
		return true
	}
	for _, child := range parent.Children {
		if depth > 1 && len(child.Children) > 0 && c.isWithin(child.Element, depth-1) {
			return true
		}
	}
	return false
}

func (c *Checker) reportStrangeAttr(kind *schema.Element, name *xmlscan.Name) {
	candidates := make([]string, len(kind.Attrs))
	for i, a := range kind.Attrs {
		candidates[i] = a.Name
	}
	local := string(name.Local)
	meant, code := nearest(local, candidates), feed.UnknownAttribute
	switch {
	case kind.Has(schema.Extensible) && !strings.EqualFold(meant, local):
		return
	case c.isGrowing(kind.Space):
		code = feed.Unregistered
	}
	note := c.reportOn(c.at, local, code, "<%s> has no attribute named %s", c.Name.Written, name.Written)
	if meant != "" && meant != local {
		note.Hint("Did you mean " + meant + "?")
	}
}

// nearest returns the candidate that name differs from only in letter case or by
// a slip of the finger, or "".
func nearest(name string, candidates []string) string {
	for _, candidate := range candidates {
		if strings.EqualFold(name, candidate) {
			return candidate
		}
	}
	for _, candidate := range candidates {
		if len(candidate) > 3 && oneSlipApart(strings.ToLower(name), strings.ToLower(candidate)) {
			return candidate
		}
	}
	return ""
}

// oneSlipApart reports whether a letter is added, dropped or changed, or two are swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
