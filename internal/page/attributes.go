package page

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"
)

// attributes are those of one tag. They are valid until the next token.
type attributes []attribute

type attribute struct{ name, value []byte }

func (as *attributes) read(z *html.Tokenizer, more bool) {
	*as = (*as)[:0]
	for more {
		var a attribute
		a.name, a.value, more = z.TagAttr()
		*as = append(*as, a)
	}
}

// get returns an attribute's value, trimmed, or "".
func (as attributes) get(name string) string {
	for _, a := range as {
		if string(a.name) == name {
			return string(bytes.TrimSpace(a.value))
		}
	}
	return ""
}

// invisible reports whether an image or a frame is there only to be requested.
func (as attributes) invisible() bool {
	tiny := func(size string) bool { return size == "0" || size == "1" || size == "0px" || size == "1px" }
	if tiny(as.get("width")) && tiny(as.get("height")) {
		return as.get("data-src") == "" // the size of a lazy image's placeholder says nothing
	}
	sides := 0
	for declaration := range strings.SplitSeq(as.get("style"), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		switch property, value = strings.TrimSpace(property), strings.TrimSpace(value); {
		case property == "display" && value == "none", property == "visibility" && value == "hidden":
			return true
		case (property == "width" || property == "height") && tiny(value):
			sides++
		}
	}
	return sides > 1
}

// imageSource returns an image's address as written, preferring that which a
// lazy-loading script would put in place of a placeholder.
func (as attributes) imageSource() string {
	source := cmp.Or(as.get("data-src"), as.get("data-lazy-src"), as.get("data-original"), as.get("src"))
	if source == "" {
		source, _, _ = strings.Cut(as.get("srcset"), " ")
		source = strings.TrimSuffix(source, ",")
	}
	return source
}
