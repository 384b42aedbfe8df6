package harvest

import (
	"bytes"
	"fmt"
	"io"
	"iter"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// maxEntries is the most entries in a document other than a catalogue, which has a limit of its own.
const maxEntries = 200_000

var errTooManyEntries = fmt.Errorf("the document has more entries than the limit of %d", maxEntries)

// events is a document's stream. It can be ranged over more than once.
type events = iter.Seq2[feed.Event, error]

// entriesOf returns the entries of a document whose faults a survey has noted.
func entriesOf(document events) iter.Seq[*feed.Entry] {
	return func(yield func(*feed.Entry) bool) {
		for event, err := range document {
			if entry, ok := event.(*feed.Entry); err != nil || ok && !yield(entry) {
				return
			}
		}
	}
}

func inMemoryBody(body []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body)))
}

// parseBytes is parse for a body that is no catalogue's data.
func parseBytes(body []byte, base, charset string) events {
	return parse(inMemoryBody(body), base, charset, fetch.DefaultMaxBytes)
}

// parse reads a short body once, and any other at each reading. A gzip file,
// which may unpack to so many bytes, is never known to be short.
func parse(body *io.SectionReader, base, charset string, unpacked int64) events {
	document := func(yield func(feed.Event, error) bool) {
		entries := 0
		for event, err := range sheaf.Events(io.NewSectionReader(body, 0, body.Size()),
			sheaf.WithBase(base), sheaf.WithCharset(charset), sheaf.WithLimits(feed.Limits{Decompressed: unpacked})) {
			if entry, ok := event.(*feed.Entry); ok && entry.Fiche == nil {
				if entries++; entries > maxEntries {
					event, err = nil, errTooManyEntries
				}
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
	}
	var start [2]byte
	if _, _ = body.ReadAt(start[:], 0); body.Size() > inMemory || start == [2]byte{0x1f, 0x8b} {
		return document
	}
	return kept(document)
}

// kept reads a document, and keeps its events.
func kept(document events) events {
	var all []feed.Event
	var failure error
	for event, err := range document {
		if failure = err; err == nil {
			all = append(all, event)
		}
	}
	return func(yield func(feed.Event, error) bool) {
		for _, event := range all {
			if !yield(event, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}
