package page

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// toUTF8 decodes a page. What is UTF-8 already stays, unless a byte order mark or
// the header says otherwise: the library takes an ASCII start for Windows-1252.
func toUTF8(data []byte, httpCharset string) []byte {
	encoding, _, certain := charset.DetermineEncoding(data, "text/html; charset="+httpCharset)
	if !certain {
		if utf8.Valid(data) {
			return data
		}
		if label := declaredCharset(data); label != "" {
			encoding, _, _ = charset.DetermineEncoding([]byte("<meta charset="+label+">"), "")
		}
	}
	data, _ = encoding.NewDecoder().Bytes(data) // decoders replace what they cannot read
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^<(?:meta\s.*charset|\?xml\s.*encoding)\s*=[\s"']*([\w.:-]+)`)
})

// declaredCharset returns the label in the first meta element that has one, or else
// in the XML declaration. Browsers heed both, and the library only a meta element
// in the first kilobyte.
func declaredCharset(data []byte) (label string) {
	for z := html.NewTokenizer(bytes.NewReader(data)); ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return label
		}
		if kind == html.TextToken {
			continue
		}
		if match := declaration().FindSubmatch(z.Raw()); match != nil {
			if label = string(match[1]); kind != html.CommentToken { // as "<?xml" is to HTML
				return label
			}
		}
	}
}
