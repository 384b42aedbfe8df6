package survey

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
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
	address := normalize(u.Scheme + "://" + u.Host + u.EscapedPath())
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
func (b Base) File(name string) string {
	if strings.ContainsAny(name, "%?# ") {
		name = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23", " ", "%20").Replace(name)
	}
	return uri.Encode(string(b) + name)
}

// normalize spells an absolute web address one way.
func normalize(address string) string {
	scheme, rest, _ := strings.Cut(uri.Encode(address), "://")
	end := strings.IndexAny(rest+"/", "/?")
	scheme = strings.ToLower(scheme)
	origin := scheme + "://" + fetch.Host(&url.URL{Scheme: scheme, Host: rest[:end]})
	path, _, _ := strings.Cut(rest[end:], "?")
	return origin + cmp.Or(uri.RemoveDots(path), "/") + rest[end+len(path):]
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

var sessionParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i);jsessionid=[^?#]*|([?&])(?:jsessionid|phpsessid|sessionid|cfid|cftoken)=[^&#]*&?`)
})

// anonymous returns a reference without what identifies a visit.
func anonymous(ref string) string {
	if !strings.Contains(ref, "=") {
		return ref
	}
	return page.StripTracking(strings.TrimRight(withoutSession(ref), "?&"))
}

// withoutSession returns a reference without what would let its reader take over a visit.
func withoutSession(ref string) string {
	if !strings.Contains(ref, "=") || !sessionParameter().MatchString(ref) {
		return ref
	}
	for before := ""; before != ref; { // a match takes the "&" that would begin the next
		before, ref = ref, sessionParameter().ReplaceAllString(ref, "$1")
	}
	return strings.TrimRight(ref, "?&")
}
