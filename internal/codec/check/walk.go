package check

import (
	"bytes"
	"iter"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// Root checks the root's name and attributes; its content is left to be checked.
func (c *Checker) Root(kind *schema.Element) {
	if string(c.Name.Local) != kind.Name {
		c.Report(feed.UnknownElement, "the root element must be <%s>, not <%s>", kind.Name, c.Name.Written).
			Hint("Start the document with <" + kind.Name + ">, in exactly these letters.")
	}
	c.CheckAttrs(kind)
}

// Element checks the element's content by its table.
func (c *Checker) Element(kind *schema.Element) {
	if c.Special != nil {
		if c.Special(kind); c.Consumed() {
			return
		}
	}
	switch {
	case kind == nil, kind.Type == schema.Markup:
		c.Skip()
	case kind.Type == schema.Empty:
		c.Parent(kind, 0)
	case kind.Type == schema.HTML:
		c.HTML(&kind.Facets)
	default:
		c.Leaf(kind)
	}
}

// Children checks the children of an element that stands at place in a feed, or
// at 0. It yields the kind of each one that is allowed there, at its start tag,
// with its attributes checked. What the loop leaves is checked by its table.
func (c *Checker) Children(parent *schema.Element, place schema.Place) iter.Seq[*schema.Element] {
	return func(yield func(*schema.Element) bool) {
		n := c.at
		c.levels[n].kind = parent
		for {
			isStart := c.Next()
			if !isBlank(c.Text) {
				c.reportText(n, parent)
			}
			if !isStart {
				break
			}
			kind := c.admitChild(parent, place)
			if kind != nil && !yield(kind) {
				return
			}
			if !c.Consumed() {
				c.Element(kind)
			}
			c.seen = c.seen[:c.levels[n+1].seenStart]
			c.at = n
		}
		for _, child := range parent.Children {
			if child.Required && c.Count(child.Element) == 0 && !c.Cut {
				c.reportOn(n, child.Name, feed.MissingElement, "<%s> has no <%s>", c.name(n), c.usualName(child.Element))
			}
		}
	}
}

func (c *Checker) reportText(n int, parent *schema.Element) {
	text := quote(string(bytes.TrimSpace(c.Text)))
	if parent.Has(schema.Mixed) {
		c.reportOn(n, "", feed.PoorlySupported, "<%s> has the text %s, which readers ignore", c.name(n), text).Hint("Remove it: the attributes say all.")
	} else {
		c.reportOn(n, "", feed.StrayText, "<%s> may hold no text, but has %s", c.name(n), text)
	}
}

// Parent checks all the children of an element by their tables.
func (c *Checker) Parent(kind *schema.Element, place schema.Place) {
	c.Children(kind, place)(func(*schema.Element) bool { return true })
}

// admitChild returns the kind of the current start tag, or nil. It consumes an
// element that is not allowed.
func (c *Checker) admitChild(parent *schema.Element, place schema.Place) *schema.Element {
	space := c.Space()
	child, module := find(parent, space, c.Name.Local), c.Modules[space]
	if child == nil && module != nil {
		if child = find(module, space, c.Name.Local); child != nil && child.Place != 0 && child.Place&place == 0 {
			child = nil
		}
	}
	if child == nil {
		if module != nil || space == c.home || space == parent.Space && space != ns.None {
			c.reportStranger(parent, module)
			c.Skip()
		}
		return nil
	}
	if c.count(child.Element) > 1 && !child.Repeats {
		c.Report(feed.RepeatedElement, "<%s> may have only one <%s>", c.name(c.at-1), c.Name.Written)
	}
	c.CheckAttrs(child.Element)
	return child.Element
}

func find(parent *schema.Element, space ns.Space, name []byte) *schema.Child {
	for i := range parent.Children {
		if child := &parent.Children[i]; child.Space == space && child.Name == string(name) {
			return child
		}
	}
	return nil
}

// count counts the current start tag among its parent's children, and returns
// how many of its kind there have been.
func (c *Checker) count(kind *schema.Element) int {
	for i := c.levels[c.at-1].seenStart; i < len(c.seen); i++ {
		if s := &c.seen[i]; s.kind == kind {
			s.count++
			return s.count
		}
	}
	c.seen = append(c.seen, seen{kind, 1})
	c.levels[c.at].seenStart = len(c.seen)
	return 1
}

// Count returns, just after a loop over [Checker.Children], how many children
// had the name of kind.
func (c *Checker) Count(kind *schema.Element) int { return c.CountNamed(kind.Space, kind.Name) }

// CountNamed is Count for a module's element.
func (c *Checker) CountNamed(space ns.Space, name string) int {
	for _, s := range c.seen[c.levels[c.at].seenStart:] {
		if s.kind.Space == space && s.kind.Name == name {
			return s.count
		}
	}
	return 0
}

// Require reports, just after a loop over [Checker.Children], that there must be
// one of some kinds of child, unless there was.
func (c *Checker) Require(kinds ...*schema.Element) {
	if c.Cut || slices.ContainsFunc(kinds, func(kind *schema.Element) bool { return c.Count(kind) > 0 }) {
		return
	}
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = "<" + c.usualName(kind) + ">"
	}
	c.reportOn(c.at, names[0], feed.MissingElement, "<%s> has no %s", c.Written(), alternatives(names))
}

// Recommend is Require for a child that is only advisable, and says why.
func (c *Checker) Recommend(kind *schema.Element, why string) {
	if !c.Cut && c.Count(kind) == 0 {
		c.reportOn(c.at, kind.Name, feed.MissingRecommended, "<%s> has no <%s>", c.Written(), c.usualName(kind)).Hint(why)
	}
}

func (c *Checker) usualName(kind *schema.Element) string {
	if kind.Space == c.home || kind.Space.Prefix() == "" {
		return kind.Name
	}
	return kind.Space.Prefix() + ":" + kind.Name
}

// Bytes reads an element that should hold only text, and returns the text, which
// is valid until the next tag. It is not ok if it has elements in it, or is cut short.
func (c *Checker) Bytes() (text []byte, ok bool) {
	n := c.at
	ok = true
	for c.Next() {
		switch {
		case c.Nested != nil:
			c.Nested()
		case ok:
			c.reportOn(n+1, "", feed.UnescapedMarkup, "<%s> may hold only text, but has the element <%s>", c.name(n), c.Name.Written)
			fallthrough
		default:
			c.Skip()
		}
		ok = false
	}
	return c.Text, ok && !c.Cut
}

// Leaf checks an element that holds one value. It returns the value, trimmed, and
// whether it is free of errors.
func (c *Checker) Leaf(kind *schema.Element) (value string, ok bool) {
	text, ok := c.Bytes()
	if !ok {
		return "", false
	}
	value = string(text)
	return trim(value), c.Check("", Value{kind.Type, &kind.Facets}, value)
}

// Check checks the current element's text, or its attribute attr, as a value of
// type v. It reports whether the value is free of errors.
func (c *Checker) Check(attr string, v Value, text string) bool {
	f := v.judgeWhole(text, c.XMLBase() != "")
	c.reportFault(attr, f, text)
	return !f.isError()
}

func (c *Checker) reportFault(attr string, f fault, text string) {
	if f.code == "" {
		return
	}
	name := c.Written()
	t := c.admit(findingKind{f.code, name, attr, f.says})
	if t == nil {
		return
	}
	subject := "<" + name + ">"
	if attr != "" {
		subject = "the " + attr + " of " + subject
	}
	c.list(t, c.Here(), f.code, f.message(subject, text)).Hint(f.hint)
}

// CheckAttrs checks the current start tag's attributes as those of kind.
func (c *Checker) CheckAttrs(kind *schema.Element) {
	for i := range c.Attrs {
		a := &c.Attrs[i]
		if a.Space == ns.XML { // checkTag has seen to it
			continue
		}
		known, ofItsSpace := false, a.Space == ns.None || a.Space == c.Name.Space && a.Space > ns.RDF
		for _, want := range kind.Attrs {
			if want.Space == a.Space {
				if ofItsSpace = true; want.Name == string(a.Local) {
					known = true
					c.Check(attrName(want), Value{want.Type, &want.Facets}, string(a.Value))
				}
			}
		}
		if !known && ofItsSpace {
			c.reportStrangeAttr(kind, &a.Name)
		}
	}
	for _, want := range kind.Attrs {
		if want.Required {
			c.RequireAttr(want)
		}
	}
}

// RequireAttr reports that the current start tag lacks the attribute, if it does.
func (c *Checker) RequireAttr(kind *schema.Attr) {
	if c.attr(kind) == nil {
		c.reportOn(c.at, kind.Name, feed.MissingAttribute, "<%s> has no %s attribute", c.Name.Written, attrName(kind))
	}
}

func attrName(kind *schema.Attr) string {
	if kind.Space == ns.None {
		return kind.Name
	}
	return kind.Space.Prefix() + ":" + kind.Name
}

func isBlank(text []byte) bool {
	for _, c := range text {
		if !input.IsSpace(c) {
			return false
		}
	}
	return true
}
