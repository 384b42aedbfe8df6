package uri

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Encode returns ref as a URI (RFC 3986), the way a browser would send it: what
// may not stand in one is percent-encoded, and a host takes its xn-- form. The
// escapes that are there stay.
func Encode(ref string) string {
	ref = strings.TrimSpace(ref)
	out := make([]byte, 0, len(ref)+len(ref)/4)
	if scheme := Scheme(ref); scheme != "" && strings.HasPrefix(ref[len(scheme):], "://") {
		start := len(scheme) + len("://")
		end := start + strings.IndexAny(ref[start:]+"/", "/?#")
		host := start + strings.LastIndexByte(ref[start:end], '@') + 1
		out = append(appendEncoded(out, ref[:host]), asciiHost(ref[host:end])...)
		ref = ref[end:]
	}
	before, fragment, found := strings.Cut(ref, "#")
	if out = appendEncoded(out, before); found {
		out = appendEncoded(append(out, '#'), fragment)
	}
	return string(out)
}

func asciiHost(hostPort string) string {
	if !strings.ContainsFunc(hostPort, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return hostPort
	}
	host, _, _ := strings.Cut(hostPort, ":")
	ascii, err := idna.Lookup.ToASCII(host)
	if err != nil {
		return string(appendEncoded(nil, hostPort))
	}
	return ascii + hostPort[len(host):]
}

func appendEncoded(out []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	isHex := func(i int) bool { return i < len(s) && strings.IndexByte(hex+"abcdef", s[i]) >= 0 }
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c >= 0x7F || strings.IndexByte("\"#<>[\\]^`{|}", c) >= 0 || c == '%' && (!isHex(i+1) || !isHex(i+2)) {
			out = append(out, '%', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return out
}
