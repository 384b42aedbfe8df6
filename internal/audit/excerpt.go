package audit

import (
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// An Excerpt is the text of a line around a finding. Since a whole feed is often
// one line, a side that is too long ends in an ellipsis.
type Excerpt struct{ Before, From string }

// The most characters on each side.
const (
	maxBefore = 40
	maxFrom   = 70
)

// excerpts reads the document as validation did, so that its columns are the same.
func excerpts(r io.Reader, report *feed.Report) map[int]Excerpt {
	doc := input.New(r, input.Options{Charset: report.Charset, Strict: true}, func(*feed.Problem) {})
	defer doc.Close()
	doc.Start()
	doc.Decode("")

	found := map[int]Excerpt{}
	line, column := 1, 1
	var before []rune
	for i, f := range report.Findings {
		if f.Line == 0 {
			continue
		}
		for ; line < f.Line && skipLine(doc); line++ {
			column, before = 1, before[:0]
		}
		for ; column < f.Column && doc.Need(1); column++ {
			char, size := utf8.DecodeRune(doc.Window())
			doc.Advance(size)
			before = append(before[max(len(before)-maxBefore, 0):], char)
		}
		doc.Need(utf8.UTFMax * (maxFrom + 1))
		w := doc.Window()
		rest, _, _ := bytes.Cut(w[:min(len(w), utf8.UTFMax*(maxFrom+1))], []byte("\n"))
		e := Excerpt{Before: string(before), From: string(rest)}
		if len(before) > maxBefore {
			e.Before = "…" + string(before[1:])
		}
		if from := []rune(e.From); len(from) > maxFrom {
			e.From = string(from[:maxFrom]) + "…"
		}
		found[i] = e
	}
	return found
}

// skipLine consumes through the next line end, and reports whether there was one.
func skipLine(doc *input.Doc) bool {
	for doc.Need(1) {
		if i := bytes.IndexByte(doc.Window(), '\n'); i >= 0 {
			doc.Advance(i + 1)
			return true
		}
		doc.Advance(len(doc.Window()))
	}
	return false
}
