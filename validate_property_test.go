package sheaf_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// agreesWithParser holds the validator to the parser: what that had to repair or
// refused is invalid. The verdict must not depend on how the bytes arrive.
func agreesWithParser(data []byte) error {
	address := sheaf.WithBase("https://example.org/a/b")
	whole, err := sheaf.Validate(bytes.NewReader(data), address)
	if err != nil {
		return nil //nolint:nilerr // damaged gzip gets no verdict
	}
	trickled, _ := sheaf.Validate(iotest.OneByteReader(bytes.NewReader(data)), address)
	if whole.Valid() != trickled.Valid() || whole.Count(feed.Warning) != trickled.Count(feed.Warning) {
		return errors.New(cmp.Diff(whole, trickled))
	}
	parsed, err := sheaf.Parse(bytes.NewReader(data))
	repaired := slices.ContainsFunc(parsed.Problems, func(p *feed.Problem) bool {
		// An element of another namespace may hold anything, an entry included.
		return p.Code != feed.BadValue && p.Code != feed.BadDate && p.Code != feed.MisplacedElement
	})
	if whole.Valid() && (err != nil || repaired) {
		return fmt.Errorf("%q is valid, but the parser has %d problems and the error %w", data, len(parsed.Problems), err)
	}
	return nil
}

func validationSeeds(tb testing.TB) [][]byte {
	docs, faulty := seedDocuments(tb), faultyDocuments(tb)
	for _, name := range slices.Sorted(maps.Keys(faulty)) {
		docs = append(docs, []byte(wantMarker.ReplaceAllString(faulty[name], "")))
	}
	return docs
}

func TestValidateAgreesWithParser(t *testing.T) {
	docs := validationSeeds(t)
	slips := strings.Split("< > & \" ' = / : % # @ ( - \r \x00 \xff é ]]> <a> </a> <a/> <item> </entry> <?", " ")
	rapid.Check(t, func(t *rapid.T) {
		doc := slices.Clone(rapid.SampledFrom(docs).Draw(t, "document"))
		for range rapid.IntRange(0, 6).Draw(t, "slips") {
			at := int(rapid.Uint64().Draw(t, "at") * 0x9E3779B97F4A7C15 % uint64(len(doc)+1)) // spread, since rapid favours small numbers
			end := min(len(doc), at+rapid.IntRange(0, 20).Draw(t, "lost"))
			doc = slices.Replace(doc, at, end, []byte(rapid.SampledFrom(slips).Draw(t, "slip"))...)
		}
		if err := agreesWithParser(doc); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzValidate(f *testing.F) {
	for _, doc := range validationSeeds(f) {
		f.Add(doc)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := agreesWithParser(data); err != nil {
			t.Fatal(err)
		}
	})
}
