package jsonfeed

import (
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// A printer appends indented JSON. An encoder that checks its own grammar would
// not let the items be written before the members that precede them.
type printer struct {
	*output.Doc
	depth int
	empty bool // the open object or array has nothing in it yet
}

func (p *printer) open(bracket byte) {
	p.Buf, p.empty = append(p.Buf, bracket), true
	p.depth++
}

func (p *printer) close(bracket byte) {
	if p.depth--; !p.empty {
		p.newLine()
	}
	p.Buf, p.empty = append(p.Buf, bracket), false
}

// next starts a member or an item.
func (p *printer) next() {
	if !p.empty {
		p.Buf = append(p.Buf, ',')
	}
	p.empty = false
	p.newLine()
}

func (p *printer) newLine() {
	const margin = "\n            "
	p.Buf = append(p.Buf, margin[:1+2*p.depth]...)
}

func (p *printer) key(key string) {
	p.next()
	p.Buf = append(append(append(p.Buf, '"'), key...), `": `...)
}

func (p *printer) quote(text string) {
	var err error
	if p.Buf, err = jsontext.AppendQuote(p.Buf, text); err != nil {
		p.Change("text", "written with U+FFFD for the bytes that are not UTF-8")
	}
}

func (p *printer) raw(key, value string) {
	p.key(key)
	p.Buf = append(p.Buf, value...)
}

// text writes a member unless its value is empty; so does date.
func (p *printer) text(key, value string) {
	if value != "" {
		p.key(key)
		p.quote(value)
	}
}

func (p *printer) date(key string, t time.Time) {
	if !t.IsZero() {
		p.key(key)
		p.Buf = append(output.AppendDate(append(p.Buf, '"'), schema.RFC3339Date, t), '"')
	}
}
