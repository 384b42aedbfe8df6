package page

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"strings"
)

// MaxBytes is the size of the largest page that is read.
const MaxBytes = 16 << 20

// A Page is a whole HTML document.
type Page struct {
	markup  []byte // UTF-8
	address *url.URL
}

// New returns the page that data holds. Its address and the charset from its
// HTTP header may be empty.
func New(data []byte, address, httpCharset string) *Page {
	return &Page{markup: toUTF8(data, httpCharset), address: parseBase(address)}
}

// Read is [New] for a stream of at most [MaxBytes].
func Read(r io.Reader, address, httpCharset string) (*Page, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the page is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return New(data, address, httpCharset), nil
}

// Reader returns the page in UTF-8.
func (p *Page) Reader() io.Reader { return bytes.NewReader(p.markup) }

// Address returns the page's address without credentials, or "".
func (p *Page) Address() string {
	if p.address == nil {
		return ""
	}
	return p.address.String()
}

// baseFrom returns what the page's references resolve against, given its base
// element's href.
func (p *Page) baseFrom(href string) *url.URL {
	if base := parseBase(Resolve(p.address, href)); href != "" && base != nil {
		return base
	}
	return p.address
}

// absolute resolves a reference, or leaves it as written on a page with no address.
func absolute(base *url.URL, ref string) string {
	if ref == "" {
		return ""
	}
	if address := Resolve(base, ref); address != "" || base != nil {
		return address
	}
	return ref
}

// squeeze returns text on one line, with single spaces.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// hasToken reports whether a space-separated list holds a word, in any case.
func hasToken(list, token string) bool {
	for word := range strings.FieldsSeq(list) {
		if strings.EqualFold(word, token) {
			return true
		}
	}
	return false
}
