package page

import "slices"

// maxDepth is how deeply kept elements nest. Deeper ones lose their tags.
const maxDepth = 100

// A nesting writes tags so that each element is closed, in order, and where a
// browser would close it. No stray end tag can then close an element of the
// page around the entry.
type nesting struct {
	out  []byte
	open []string
}

// innermost returns the place and name of the innermost open element that has
// one of the names, or -1.
func (n *nesting) innermost(names ...string) (int, string) {
	for i, name := range slices.Backward(n.open) {
		if slices.Contains(names, name) {
			return i, name
		}
	}
	return -1, ""
}

// closeFrom closes the element at a place and all those inside it.
func (n *nesting) closeFrom(place int) {
	for len(n.open) > place {
		last := len(n.open) - 1
		n.out = append(append(append(n.out, "</"...), n.open[last]...), '>')
		n.open = n.open[:last]
	}
}

// close closes the innermost element with the name, unless a table lies
// between, and reports whether it did. Any heading stands for any other.
func (n *nesting) close(name string) bool {
	for i, open := range slices.Backward(n.open) {
		if open == name || isHeadingName(open) && isHeadingName(name) {
			n.closeFrom(i)
			return true
		} else if open == "table" {
			break
		}
	}
	return false
}

func isHeadingName(name string) bool { return len(name) == 2 && name[0] == 'h' && name[1] != 'r' }

// makeRoom closes what the start of an element ends, and reports whether the
// element can stand there.
func (n *nesting) makeRoom(name string, r rule) bool {
	if r&block != 0 {
		n.close("p")
	}
	parent := 0
	switch name {
	case "a", "h1", "h2", "h3", "h4", "h5", "h6":
		n.close(name)
	case "li":
		if i, found := n.innermost("li", "ul", "ol", "td", "th"); found == "li" {
			n.closeFrom(i)
		}
	case "dt", "dd":
		if i, found := n.innermost("dt", "dd", "dl", "td", "th"); found == "dt" || found == "dd" {
			n.closeFrom(i)
		}
	case "table":
		if _, found := n.innermost("table", "td", "th", "caption"); found == "table" {
			n.close("table")
		}
	case "source":
		parent, _ = n.innermost("audio", "video")
		return parent >= 0
	case "td", "th":
		parent, _ = n.innermost("tr", "thead", "tbody", "tfoot", "table")
		return n.returnTo(parent)
	case "tr":
		parent, _ = n.innermost("thead", "tbody", "tfoot", "table")
		return n.returnTo(parent)
	case "thead", "tbody", "tfoot", "caption":
		parent, _ = n.innermost("table")
		return n.returnTo(parent)
	}
	return len(n.open) < maxDepth
}

// returnTo closes everything inside the element at a place, if there is one.
func (n *nesting) returnTo(place int) bool {
	if place >= 0 {
		n.closeFrom(place + 1)
	}
	return place >= 0
}
