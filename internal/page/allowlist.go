package page

// A rule is what the sanitizer knows of an element. One without a rule loses
// its tags and keeps its content.
type rule uint8

const (
	keep   rule = 1 << iota // its tags are written
	void                    // it has no content
	block                   // it ends an open paragraph
	breaks                  // it parts the words on either side
	drop                    // its content goes with it
	raw                     // its content is no markup, and runs to the end if it is not closed
)

// ruleFor returns an element's rule. None that is kept changes how a browser
// reads its content, so the output means the same wherever it is placed.
func ruleFor(name []byte) rule {
	switch string(name) {
	case "a", "abbr", "b", "bdi", "bdo", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd", "mark", "q",
		"s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var",
		"ruby", "rp", "rt", "audio", "video",
		"math", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle",
		"msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "semantics":
		return keep
	case "p", "div", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd",
		"figure", "figcaption", "details", "summary", "table":
		return keep | block | breaks
	case "caption", "thead", "tbody", "tfoot", "tr", "td", "th":
		return keep | breaks
	case "hr":
		return keep | void | block | breaks
	case "br", "img":
		return keep | void | breaks
	case "wbr", "source":
		return keep | void
	case "script", "style", "iframe", "noembed", "noframes":
		return drop | raw
	case "template", "svg", "select", "annotation", "annotation-xml":
		return drop
	}
	return 0
}

// isSection reports whether an element is written as a div: an entry must not
// add landmarks to the page that shows it.
func isSection(name []byte) bool {
	switch string(name) {
	case "article", "section", "aside", "header", "footer", "main", "nav", "address", "center", "hgroup", "form", "fieldset":
		return true
	}
	return false
}

// isPlainAttr reports whether an attribute may be copied as it is.
func isPlainAttr(element string, attr []byte) bool {
	switch string(attr) {
	case "title", "lang", "dir":
		return true
	case "alt":
		return element == "img"
	case "width", "height":
		return element == "img" || element == "video"
	case "colspan", "rowspan", "scope":
		return element == "td" || element == "th"
	case "start", "reversed":
		return element == "ol"
	case "type":
		return element == "ol" || element == "source"
	case "datetime":
		return element == "time" || element == "ins" || element == "del"
	case "display":
		return element == "math"
	case "open":
		return element == "details"
	}
	return false
}
