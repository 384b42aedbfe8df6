package xmlwrite

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
)

// MaxRoot bounds the bytes in the prolog and the root's tags.
const MaxRoot = 16 << 10

// namespaces gives each namespace one prefix for the whole document. Those met
// before the root is written are declared on it, the others on each tag that
// uses them.
type namespaces struct {
	home    ns.Space
	homeURI string

	bySpace  [1 << 8]*binding
	byURI    map[string]*binding
	prefixes map[string]bool
	onRoot   []*binding
	rootSize int
	rootDone bool
	tag      int // counts start tags
}

type binding struct {
	prefix, uri string // the prefix has its colon
	onRoot      bool
	lastTag     int
}

func (n *namespaces) known(space ns.Space) *binding {
	if n.bySpace[space] == nil {
		n.bySpace[space] = n.bind(space.URI(), space.Prefix())
	}
	return n.bySpace[space]
}

// foreign returns the binding of any namespace, with the wanted prefix if that is free.
func (n *namespaces) foreign(uri, wanted string) *binding {
	b := n.byURI[uri]
	if b != nil {
		return b
	}
	if ns.ByPrefix(wanted) != ns.Unknown || strings.HasPrefix(strings.ToLower(wanted), "xml") {
		wanted = ""
	}
	mended := cmp.Or(FitAttr(Base, uri), output.URN(uri))
	switch space := ns.Lookup(uri); {
	case space != ns.Unknown:
		b = n.known(space)
	case mended != uri:
		b = n.foreign(mended, wanted)
	default:
		b = n.bind(uri, wanted)
	}
	n.byURI[uri] = b
	return b
}

func (n *namespaces) bind(uri, prefix string) *binding {
	if n.prefixes == nil {
		n.prefixes, n.byURI = map[string]bool{}, map[string]*binding{}
	}
	for i := len(n.prefixes); !check.IsName(prefix) || n.prefixes[prefix]; i++ {
		prefix = "ns" + strconv.Itoa(i+1)
	}
	n.prefixes[prefix] = true
	b := &binding{prefix: prefix + ":", uri: uri, onRoot: uri == ns.XML.URI()}
	const worstEscape = len("&quot;")
	if size := len(` xmlns:=""`) + len(prefix) + worstEscape*len(uri); !b.onRoot && !n.rootDone && n.rootSize+size < MaxRoot-1024 {
		b.onRoot, n.onRoot, n.rootSize = true, append(n.onRoot, b), n.rootSize+size
	}
	return b
}

// declare makes sure that b is in force in the current start tag, and returns its prefix.
func (w *Writer) declare(b *binding) string {
	if !b.onRoot && b.lastTag != w.tag {
		b.lastTag = w.tag
		w.appendDeclaration(b)
	}
	return b.prefix
}

func (w *Writer) appendDeclaration(b *binding) {
	w.appendAttr("xmlns:", strings.TrimSuffix(b.prefix, ":"), b.uri)
}

func (w *Writer) rootDeclarations() (attrs []byte) {
	w.rootDone = true
	w.Divert(&attrs, func() {
		if w.homeURI != "" {
			w.appendAttr("", "xmlns", w.homeURI)
		}
		for _, b := range w.onRoot {
			w.appendDeclaration(b)
		}
	})
	return attrs
}
