package sheaf

import (
	"errors"
	"io"
	"iter"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// Events reads a document of any format, gzipped or not, as it arrives.
//
// A *[feed.Head] precedes the first *[feed.Entry]. If more metadata follows the
// entries, a complete second Head ends the stream and wins. Entries come in
// document order, and a *[feed.Problem] may come at any point. An error is
// last. The caller owns every event, and may leave the loop to stop reading.
func Events(r io.Reader, opts ...Option) iter.Seq2[feed.Event, error] {
	return func(yield func(feed.Event, error) bool) {
		var doc *input.Doc
		stopped := false
		emit := func(ev feed.Event) {
			if !stopped && !yield(ev, nil) {
				stopped = true
				doc.Fail(errStopped)
			}
		}
		doc = input.New(r, collect(opts), func(p *feed.Problem) { emit(p) })
		defer doc.Close()
		out := stream.New(func(ev feed.Event) {
			doc.Flush()
			emit(ev)
		})

		read(doc, out)
		doc.Finish()
		if !errors.Is(doc.Err(), feed.ErrUnknownFormat) {
			out.End()
		}
		if !stopped && doc.Err() != nil {
			yield(nil, doc.Err())
		}
	}
}

var errStopped = errors.New("the caller left the loop")

// Parse reads a whole document into memory. With an error it also returns
// what was read before, so the Feed is never nil.
func Parse(r io.Reader, opts ...Option) (*feed.Feed, error) {
	f := new(feed.Feed)
	for ev, err := range Events(r, opts...) {
		if err != nil {
			return f, err
		}
		f.Add(ev)
	}
	return f, nil
}

func read(doc *input.Doc, out *stream.Stream) {
	switch syntaxOf(doc) {
	case jsonSyntax:
		jsonfeed.Read(doc, out)
	case textSyntax:
		sitemap.ReadText(doc, out)
	case xmlSyntax:
		readXML(doc, out)
	}
}

func readXML(doc *input.Doc, out *stream.Stream) {
	s, ok := xmlscan.Open(doc)
	defer s.Close()
	if !ok {
		return
	}
	r := xmlread.New(doc, s)
	reader, format := detectXML(r)
	if format == "" {
		refusal := unknownRoot(s)
		if s.Dig() {
			r = xmlread.New(doc, s)
			reader, format = detectXML(r)
		}
		if format == "" {
			doc.Fail(refusal)
			return
		}
	}
	out.Head().Format = format
	reader.read(r, out)
	r.Finish()
}
