package page

import (
	"fmt"
	"io"
	"runtime/metrics"

	"golang.org/x/net/html"
)

const (
	// maxParts is the most nodes and attributes in a page's tree.
	maxParts = 2_000_000
	// suspectBytes is more than a tree of that size takes.
	suspectBytes = 512 << 20
)

var errTreeTooLarge = fmt.Errorf("it has more than %d elements, attributes and texts", maxParts)

// parseTree is [html.Parse] with a bound. HTML opens each unclosed formatting
// element anew in every paragraph, so 100 KB can make gigabytes, and the parser
// shows no tree before its input ends. So the input is ended early if the process
// has allocated much meanwhile. Other work may be the cause: only the count of
// the tree refuses a page.
func parseTree(markup []byte, allocated func() uint64) (*html.Node, error) {
	for harmless := 0; ; {
		r := &meteredReader{markup: markup, harmless: harmless, allocated: allocated}
		root, err := html.Parse(r)
		if err != nil {
			return nil, err
		}
		parts := 0
		for n := range root.Descendants() {
			parts += 1 + len(n.Attr)
		}
		if parts > maxParts {
			return nil, errTreeTooLarge
		}
		if harmless = r.read; harmless == len(markup) {
			return root, nil
		}
	}
}

// A meteredReader ends once suspectBytes have been allocated after its harmless start.
type meteredReader struct {
	markup         []byte
	harmless, read int
	allocated      func() uint64
	before         uint64
}

func (m *meteredReader) Read(p []byte) (int, error) {
	now := m.allocated()
	if m.read <= m.harmless {
		m.before = now
	}
	if m.read == len(m.markup) || now-m.before > suspectBytes {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), 1024)], m.markup[m.read:])
	m.read += n
	return n, nil
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
