package bind

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

// A Value is a type of text that is held in a V.
type Value[V any] struct {
	kind   schema.Type
	facets schema.Facets
	parse  func(*xmlread.Reader, string) V
	format func(V) string
}

// The types of text.
var (
	String    = StringOf(schema.Text)
	HTML      = StringOf(schema.HTML)
	URL       = StringOf(schema.URL)
	Email     = StringOf(schema.Email)
	Language  = StringOf(schema.Language)
	MediaType = StringOf(schema.MediaType)

	W3CDate    = dateIn(schema.W3CDate, time.RFC3339)
	RFC822Date = dateIn(schema.RFC822Date, time.RFC1123Z)

	Int     = newValue(schema.Integer, (*xmlread.Reader).ParseInt, strconv.Itoa)
	Int64   = newValue(schema.Integer, (*xmlread.Reader).ParseInt64, func(n int64) string { return strconv.FormatInt(n, 10) })
	Float   = newValue(schema.Decimal, (*xmlread.Reader).ParseFloat, func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) })
	Bool    = newValue(schema.Boolean, parseBool, strconv.FormatBool)
	Seconds = newValue(schema.Duration, parseSeconds, strconv.Itoa)
)

// Where returns v narrowed by facets.
func (v Value[V]) Where(f schema.Facets) Value[V] {
	v.facets = f
	return v
}

func newValue[V any](kind schema.Type, parse func(*xmlread.Reader, string) V, format func(V) string) Value[V] {
	return Value[V]{kind: kind, parse: parse, format: format}
}

// StringOf returns a type of text that is kept as it is.
func StringOf(kind schema.Type) Value[string] {
	return newValue(kind, func(_ *xmlread.Reader, s string) string { return s }, func(s string) string { return s })
}

func dateIn(kind schema.Type, layout string) Value[time.Time] {
	return newValue(kind, (*xmlread.Reader).ParseDate, func(t time.Time) string { return t.UTC().Format(layout) })
}

func parseBool(_ *xmlread.Reader, s string) bool {
	return strings.EqualFold(s, "true") || strings.EqualFold(s, "yes") || s == "1"
}

func parseSeconds(r *xmlread.Reader, s string) int {
	if s == "" {
		return 0
	}
	seconds := 0.0
	for part := range strings.SplitSeq(s, ":") {
		n, err := strconv.ParseFloat(part, 64)
		if seconds = seconds*60 + n; err != nil || n < 0 || !(seconds <= math.MaxInt32) {
			r.BadValue(s, "a duration")
			return 0
		}
	}
	return int(seconds)
}
