package jsonout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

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
			Entries:  []*feed.Entry{{}, {Summary: "<b>s</b>"}, {Language: "fr"}, everyField[feed.Entry](t)},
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

// everyField gives each text, number, time and list in a T a value of its own, so
// that a field which appendEntry misses or misnames does not read back.
func everyField[T any](t *testing.T) *T {
	t.Helper()
	n := 0
	var fill func(v reflect.Value, depth int)
	fill = func(v reflect.Value, depth int) {
		switch n++; {
		case depth > 5:
		case v.Type() == reflect.TypeFor[time.Time]():
			v.Set(reflect.ValueOf(time.Unix(int64(n), 0).UTC()))
		case v.Kind() == reflect.String:
			v.SetString(fmt.Sprint(`"é`, n))
		case v.CanInt():
			v.SetInt(int64(n))
		case v.CanFloat():
			v.SetFloat(1 / float64(n))
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), depth+1)
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0), depth+1)
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field, depth+1)
			}
		}
	}
	v := new(T)
	fill(reflect.ValueOf(v).Elem(), 0)
	return v
}
