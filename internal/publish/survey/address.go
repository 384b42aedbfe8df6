package survey

import (
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/uri"
)

// A Base is the address under which all of a site lies. It ends in a slash.
type Base string

// ParseBase reads a site's address as people type it.
func ParseBase(typed string) (Base, error) {
	u, err := fetch.ParseURL(fetch.Complete(typed))
	switch {
	case err != nil:
		return "", err
	case u.User != nil:
		return "", errors.New("a user name and password in it would be published")
	case u.RawQuery != "":
		return "", errors.New("it must name a folder, without a query")
	}
	address := normalize(strings.TrimSuffix(u.String(), "?"))
	return Base(strings.TrimSuffix(withoutIndex(address), "/") + "/"), nil
}

// Host returns the site's host, with its port if that is unusual.
func (b Base) Host() string {
	_, rest, _ := strings.Cut(string(b), "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// Origin returns the scheme and the host.
func (b Base) Origin() string { return uri.Scheme(string(b)) + "://" + b.Host() }

// Resolve returns a reference as a sitemap spells it: absolute, percent-encoded
// and without a fragment. It reports whether that lies on the site.
func (b Base) Resolve(ref string) (address string, onSite bool) {
	ref, _, _ = strings.Cut(ref, "#")
	if address = uri.Resolve(string(b), ref); !uri.IsWeb(address) {
		return address, false
	}
	if address = normalize(address); address+"/" == string(b) {
		return string(b), true
	}
	return address, b.Holds(address)
}

// Holds reports whether an address from [Base.Resolve] lies on the site.
func (b Base) Holds(address string) bool { return strings.HasPrefix(address, string(b)) }

// Relative returns what follows the base in an address on the site.
func (b Base) Relative(address string) string { return strings.TrimPrefix(address, string(b)) }

// File returns the address of a file, given its path with slashes.
func (b Base) File(name string) string { return string(b) + escape(name, pathMarks) }

// normalize spells an absolute web address one way.
func normalize(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	end := strings.IndexAny(rest, "/?")
	if end < 0 {
		end = len(rest)
	}
	host, path := rest[:end], "/"+strings.TrimPrefix(rest[end:], "/")
	if unescaped, err := url.PathUnescape(host); err == nil {
		host = unescaped
	}
	if ascii, err := idna.ToASCII(strings.ToLower(host)); err == nil {
		host = ascii
	}
	scheme = strings.ToLower(scheme)
	origin := scheme + "://" + fetch.Host(&url.URL{Scheme: scheme, Host: host})
	return uri.Resolve(origin, "/."+escape(path, addressMarks)) // with "/." a doubled slash names no host
}

// The marks that stand for themselves in a path, and in a whole address (RFC 3986).
const (
	pathMarks    = "-._~!$&'()*+,;=:@/"
	addressMarks = pathMarks + "?%"
)

// escape percent-encodes all but letters, digits and marks. Even as a mark, a
// percent sign stays only where it begins an escape.
func escape(s, marks string) string {
	const hex = "0123456789ABCDEF"
	var out []byte
	from := 0
	for i := range len(s) {
		c := s[i]
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' ||
			strings.IndexByte(marks, c) >= 0 && (c != '%' || beginsEscape(s[i:])) {
			continue
		}
		out = append(append(out, s[from:i]...), '%', hex[c>>4], hex[c&15])
		from = i + 1
	}
	if from == 0 {
		return s
	}
	return string(append(out, s[from:]...))
}

func beginsEscape(s string) bool {
	return len(s) >= 3 && strings.Trim(s[1:3], "0123456789abcdefABCDEF") == ""
}

// unescape returns an address as a person reads it.
func unescape(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

// identity is the same for two addresses that differ only in how their paths
// are escaped, or in a final slash.
func identity(address string) string {
	path, query, ok := strings.Cut(address, "?")
	if path = strings.TrimSuffix(unescape(path), "/"); ok {
		return path + "\x00" + query
	}
	return path
}

// withoutIndex returns the folder's address in place of its index page's.
func withoutIndex(address string) string {
	folder := address[:strings.LastIndexByte(address, '/')+1]
	switch address[len(folder):] {
	case "index.html", "index.htm", "index.xhtml", "index.shtml", "index.php":
		if !strings.Contains(folder, "?") {
			return folder
		}
	}
	return address
}
