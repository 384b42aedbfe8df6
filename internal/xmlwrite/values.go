package xmlwrite

import (
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/check"
	"github.com/sheaf-feeds/sheaf/internal/ns"
	"github.com/sheaf-feeds/sheaf/internal/output"
	"github.com/sheaf-feeds/sheaf/internal/schema"
	"github.com/sheaf-feeds/sheaf/internal/uri"
)

// Leaf writes an element with text, unless the text is empty or is refused. It
// reports whether it did.
func (w *Writer) Leaf(kind *schema.Element, text string) bool {
	if text = w.Mend(kind, text); text != "" {
		w.LeafAsIs(kind, text)
	}
	return text != ""
}

// Mend is [Fit] that reports what it changes.
func (w *Writer) Mend(kind *schema.Element, text string) string {
	if text == "" {
		return ""
	}
	fitted, note := fit(kind.Type, &kind.Facets, text)
	if note != "" {
		w.Change(w.describe(kind), note)
	}
	return fitted
}

// LeafAsIs writes an element whose text is known to be right, even if empty.
func (w *Writer) LeafAsIs(kind *schema.Element, text string) {
	w.startLeaf(kind)
	w.appendText(kind.Type, text)
	w.endLeaf(kind)
}

func (w *Writer) startLeaf(kind *schema.Element) {
	w.startTag(kind)
	w.endTag()
}

func (w *Writer) endLeaf(kind *schema.Element) {
	w.appendEnd(kind)
	w.noteChild(kind)
}

// Int writes an element with a count, unless that is 0.
func (w *Writer) Int(kind *schema.Element, n int) {
	if n != 0 {
		w.Leaf(kind, strconv.Itoa(n))
	}
}

// Date writes an element with a date in the spelling of its type, unless the date is zero.
func (w *Writer) Date(kind *schema.Element, t time.Time) {
	if !t.IsZero() {
		w.startLeaf(kind)
		w.Buf = output.AppendDate(w.Buf, kind.Type, t)
		w.endLeaf(kind)
	}
}

// DateAttr is Date for an attribute.
func (w *Writer) DateAttr(kind *schema.Attr, t time.Time) {
	if !t.IsZero() {
		w.AttrAsIs(kind, string(output.AppendDate(nil, kind.Type, t)))
	}
}

// Fit returns text as an element of the kind may hold it, or "" if it cannot.
func Fit(kind *schema.Element, text string) string {
	fitted, _ := fit(kind.Type, &kind.Facets, text)
	return fitted
}

// FitAttr is Fit for an attribute.
func FitAttr(kind *schema.Attr, text string) string {
	fitted, _ := fit(kind.Type, &kind.Facets, text)
	return fitted
}

// Base is xml:base.
var Base = &schema.Attr{Space: ns.XML, Name: "base", Type: schema.URL, Facets: schema.Is(schema.Relative | schema.Unicode)}

// fit returns a value that suits a type, or "", and a note if it is not the text.
func fit(t schema.Type, facets *schema.Facets, text string) (fitted, note string) {
	isProse := t == schema.Text || t == schema.HTML || t == schema.Construct
	if isProse && text != "" && facets.OneOf == nil && (facets.MaxLength == 0 || len(text) <= facets.MaxLength) ||
		check.Accepts(t, facets, text) {
		return text, ""
	}
	fitted, note = strings.TrimSpace(text), "spelt as the format requires"
	switch {
	case facets.OneOf != nil:
		for _, word := range facets.OneOf {
			if strings.EqualFold(word, fitted) {
				fitted = word
			}
		}
	case isProse && facets.MaxLength > 0:
		fitted, note = output.Clip(fitted, facets.MaxLength), "shortened to "+strconv.Itoa(facets.MaxLength)+" characters"
	case t == schema.URL:
		fitted, note = uri.Encode(fitted), "percent-encoded"
	case t == schema.Language:
		fitted = strings.ReplaceAll(fitted, "_", "-")
	}
	switch {
	case fitted != "" && check.Accepts(t, facets, fitted):
		return fitted, note
	case t == schema.URL && uri.Scheme(fitted) == "":
		return "", output.Relative
	}
	return "", "left out: the format does not allow its value"
}
