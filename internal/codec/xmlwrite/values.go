package xmlwrite

import (
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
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
	fitted, note := output.Fit(kind.Type, &kind.Facets, text)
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

// Stock is LeafAsIs for an element of the format's own that recurs at one depth
// with one text. It is written to stock the first time, and then copied from there.
func (w *Writer) Stock(stock *[]byte, kind *schema.Element, text string) {
	if *stock == nil {
		w.Aside(stock, func() { w.LeafAsIs(kind, text) })
	}
	w.Raw(*stock)
}

// startLeaf is startTag and endTag, in few steps for the usual case.
func (w *Writer) startLeaf(kind *schema.Element) {
	if kind.Space != w.home {
		w.startTag(kind)
		w.endTag()
		return
	}
	w.Buf = append(append(append(w.childLine(), '<'), kind.Name...), '>')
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
	fitted, _ := output.Fit(kind.Type, &kind.Facets, text)
	return fitted
}

// FitAttr is Fit for an attribute.
func FitAttr(kind *schema.Attr, text string) string {
	fitted, _ := output.Fit(kind.Type, &kind.Facets, text)
	return fitted
}

// Base is xml:base.
var Base = &schema.Attr{Space: ns.XML, Name: "base", Type: schema.URL, Facets: schema.Is(schema.Relative | schema.Unicode)}
