package feed

import (
	"cmp"
	"errors"
)

// Limits bound the work that one document can cause. A zero field has its default.
type Limits struct {
	// Depth is how deeply elements may nest. The default is 256.
	Depth int
	// Token is the most bytes in one tag or in one element's text. The default is 32 MiB.
	Token int
	// Parts is the most attributes in one tag, and the most fields in one entry or
	// in the head. Markup in a text does not count. The default is 100,000.
	// ScrutariData, whose head holds its thesauri, may have 50 times as many.
	Parts int
	// Expansion is the most bytes that declared entities may add to a document.
	// The default is 8 MiB.
	Expansion int
	// Decompressed is the most bytes that a gzip document may unpack to. The
	// default is 1 GiB.
	Decompressed int64
	// Fiches is the most fiches in a ScrutariData file. They all wait for its
	// end, in a temporary file once they pass 1 MiB. The default is 1,000,000.
	Fiches int
	// Repeats is how many problems of one code are listed before the rest are
	// only counted. The default is 10.
	Repeats int
}

// WithDefaults returns l with each zero field set to its default.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Depth:        cmp.Or(l.Depth, 256),
		Token:        cmp.Or(l.Token, 32<<20),
		Parts:        cmp.Or(l.Parts, 100_000),
		Expansion:    cmp.Or(l.Expansion, 8<<20),
		Decompressed: cmp.Or(l.Decompressed, 1<<30),
		Fiches:       cmp.Or(l.Fiches, 1_000_000),
		Repeats:      cmp.Or(l.Repeats, 10),
	}
}

// The errors for a document that passes one of its [Limits].
var (
	ErrTooDeep       = errors.New("elements nested too deeply")
	ErrTokenTooLarge = errors.New("a tag or a text is too large")
	ErrTooManyParts  = errors.New("a tag, an entry or the head has too many parts")
	ErrExpansion     = errors.New("entities expand too far")
	ErrDecompressed  = errors.New("the compressed document unpacks to too many bytes")
	ErrTooManyFiches = errors.New("the catalogue has too many fiches")
)

// The errors for input that is no document of a known format.
var (
	ErrEmpty         = errors.New("the document is empty")
	ErrHTML          = errors.New("this is an HTML page, not a feed")
	ErrFullWidth     = errors.New("full-width angle brackets (＜ ＞) are typed in place of < and >")
	ErrJSON          = errors.New("the JSON is broken")
	ErrUnknownFormat = errors.New("not a feed, a sitemap, a catalogue or a list of feeds")
)
