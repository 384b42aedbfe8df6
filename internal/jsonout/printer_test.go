package jsonout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/feed"
)

type printed struct {
	File string `json:"file"`
	feed.Feed
	Error string `json:"error"`
}

func TestPrintedObjectReadsBack(t *testing.T) {
	long := &feed.Entry{ID: "long", Content: strings.Repeat("<p>\"é\\\n", maxHeld/4)}
	head := feed.Head{Format: feed.RSS20, Title: "Tides"}
	for name, want := range map[string]printed{
		"nothing but an error": {Error: "no such file"},
		"no entries":           {Feed: feed.Feed{Head: head}},
		"entries and problems": {Feed: feed.Feed{
			Head:     head,
			Entries:  []*feed.Entry{{}, {Summary: "<b>s</b>"}, {Title: "t", Summary: "s", Content: "c"}},
			Problems: []*feed.Problem{{Line: 1, Column: 2, Code: feed.BadDate, Message: "m"}},
		}},
		"more than is held, then an error": {Feed: feed.Feed{Head: head, Entries: []*feed.Entry{long, {ID: "a"}, long}}, Error: "cut"},
	} {
		for _, indent := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", indent ", indent), func(t *testing.T) {
				want.File = `a "b".xml`
				var out bytes.Buffer
				p := New(&out, indent)
				printAll(t, p, &want)
				if lines := bytes.Count(out.Bytes(), []byte("\n")); (lines > 1) != indent {
					t.Errorf("%d lines", lines)
				}
				var got printed
				if err := json.Unmarshal(out.Bytes(), &got); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("-want +got:\n%.2000s", diff)
				}
			})
		}
	}
}

func printAll(t *testing.T, p *Printer, doc *printed) {
	t.Helper()
	events := []feed.Event{&feed.Head{Title: "replaced by the second head"}}
	for _, e := range doc.Entries {
		events = append(events, e)
	}
	for _, problem := range doc.Problems {
		events = append(events, problem)
	}
	p.Begin(doc.File)
	for _, ev := range append(events, &doc.Head) {
		if err := p.Add(ev); err != nil {
			t.Fatal(err)
		}
	}
	var failure error
	if doc.Error != "" {
		failure = errors.New(doc.Error)
	}
	if err := p.End(failure); err != nil {
		t.Fatal(err)
	}
}
