package output

import (
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Fit returns a value that suits a type, or "", and a note if it is not the text.
func Fit(t schema.Type, facets *schema.Facets, text string) (fitted, note string) {
	isProse := t == schema.Text || t == schema.HTML || t == schema.Construct
	isFree := facets.OneOf == nil && (facets.MaxLength == 0 || len(text) <= facets.MaxLength)
	if isFree && (isProse && text != "" || t == schema.URL && isPlainWeb(text)) {
		return text, ""
	}
	if text = strings.TrimSpace(text); check.Accepts(t, facets, text) {
		return text, ""
	}
	fitted, note = text, "spelt as the format requires"
	switch {
	case facets.OneOf != nil:
		for _, word := range facets.OneOf {
			if strings.EqualFold(word, fitted) {
				fitted = word
			}
		}
	case isProse && facets.MaxLength > 0:
		fitted, note = Clip(fitted, facets.MaxLength), "shortened to "+strconv.Itoa(facets.MaxLength)+" characters"
	case t == schema.URL:
		fitted, note = uri.Encode(fitted), "percent-encoded"
	case t == schema.Language:
		fitted = strings.ReplaceAll(fitted, "_", "-")
	}
	switch {
	case fitted != "" && check.Accepts(t, facets, fitted):
		return fitted, note
	case t == schema.URL && uri.Scheme(fitted) == "":
		return "", Relative
	}
	return "", "left out: the format does not allow its value"
}

// The bytes that are right as they are in a host's name, and in what follows it.
const inHost, inPath = 1, 2

var urlBytes = func() (table [256]uint8) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.") {
		table[c] = inHost | inPath
	}
	for _, c := range []byte("/?_~!$&'()*+,;=:@") {
		table[c] = inPath
	}
	return table
}()

// isPlainWeb recognizes the addresses that every URL type accepts, which are
// nearly all, in a fifth of the time that a full check takes.
func isPlainWeb(text string) bool {
	s, ok := strings.CutPrefix(text, "https://")
	if !ok {
		if s, ok = strings.CutPrefix(text, "http://"); !ok {
			return false
		}
	}
	host := 0
	for host < len(s) && urlBytes[s[host]]&inHost != 0 {
		host++
	}
	if s = s[host:]; host == 0 || s != "" && s[0] != '/' {
		return false
	}
	all := uint8(inPath)
	for ; len(s) >= 4; s = s[4:] {
		all &= urlBytes[s[0]] & urlBytes[s[1]] & urlBytes[s[2]] & urlBytes[s[3]]
	}
	for i := range len(s) {
		all &= urlBytes[s[i]]
	}
	return all != 0
}
