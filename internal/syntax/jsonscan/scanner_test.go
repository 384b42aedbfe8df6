package jsonscan_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/jsonscan"
)

// FuzzScanner checks that what is repaired comes out as JSON, and that proper JSON
// needs no repair and means what it does to encoding/json.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e3, true, null, {}], "b": "\"\u00e9\ud83d\udd25\\/", "": ["", "c"]}`,
		`{a: 'b', /* c */ "d": [None,, 1 2], "e": "f "g", h", "i": }`,
	} {
		f.Add([]byte(seed))
	}
	control := regexp.MustCompile(`\\(u00[01]|[bf])`) // which the scanner drops
	f.Fuzz(func(t *testing.T, value []byte) {
		data := append(append([]byte("["), value...), ']')
		var problems []feed.Problem
		doc := input.New(bytes.NewReader(data), input.Options{}, func(p *feed.Problem) { problems = append(problems, *p) })
		defer doc.Close()
		s := jsonscan.New(doc)
		out := s.AppendValue(nil)
		if !s.Cut && !json.Valid(out) {
			t.Fatalf("%q gives %q", data, out)
		}
		var want, got any
		if json.Unmarshal(data, &want) != nil || !utf8.Valid(data) || control.Match(data) || doc.Err() != nil && len(data) > doc.Limits.Depth {
			return
		}
		if err := json.Unmarshal(out, &got); err != nil || len(problems) > 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %q, %v, %+v", data, out, err, problems)
		}
	})
}
