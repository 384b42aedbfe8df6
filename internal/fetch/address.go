package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// IsURL reports whether s begins like a web address rather than a file's name.
func IsURL(s string) bool { return uri.IsWeb(s) }

// maxHost is above any name in the DNS, in any script, and below what PostgreSQL can index.
const maxHost = 1000

// ParseURL parses an absolute http or https address, without its fragment.
func ParseURL(address string) (*url.URL, error) {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	u, err := url.Parse(address)
	if err != nil || !IsURL(address) || u.Hostname() == "" {
		return nil, ErrBadURL // err would quote the address, secrets and all
	}
	if len(u.Host) > maxHost {
		return nil, fmt.Errorf("%w of at most %d bytes", ErrBadURL, maxHost)
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u, nil
}

// Complete turns an address as people type or paste it ("example.org/blog",
// "feed://example.org/rss", "<https://example.org>") into a URL.
func Complete(typed string) string {
	s := strings.Trim(typed, " \t\r\n\u00a0\u200b\ufeff<>\"“”")
	if rest, ok := strings.CutPrefix(s, "feed:"); ok {
		if s = rest; !IsURL(s) {
			return "http:" + s
		}
	}
	if scheme, _, ok := strings.Cut(s, "://"); s == "" || ok && !strings.ContainsAny(scheme, "./") {
		return s
	}
	return "https://" + strings.TrimPrefix(s, "//")
}

// Redact returns an address without its user name and password, for display.
func Redact(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}

// Host names the server behind an address: its host in lower case, with the
// port unless that is the scheme's usual one.
func Host(u *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(u.Host), ":"+usualPort(u))
}

// SameSite reports whether two addresses have the same host, with or without "www.".
func SameSite(a, b *url.URL) bool {
	return strings.TrimPrefix(Host(a), "www.") == strings.TrimPrefix(Host(b), "www.")
}

// SharesSecrets reports whether credentials meant for one address may go to
// another: the host is the same, and encryption is not lost.
func SharesSecrets(from, to string) bool {
	a, errFrom := ParseURL(from)
	b, errTo := ParseURL(to)
	return errFrom == nil && errTo == nil && mayShareSecrets(a, b)
}

// mayShareSecrets is [SharesSecrets] for parsed addresses.
func mayShareSecrets(from, to *url.URL) bool {
	return Host(from) == Host(to) && (from.Scheme == to.Scheme || to.Scheme == "https")
}

// trusts reports whether u has the host and port of the operator's address.
func trusts(operators string, u *url.URL) bool {
	if operators == "" {
		return false
	}
	own, err := ParseURL(operators)
	return err == nil && strings.EqualFold(own.Hostname(), u.Hostname()) &&
		cmp.Or(own.Port(), usualPort(own)) == cmp.Or(u.Port(), usualPort(u))
}

func usualPort(u *url.URL) string {
	if u.Scheme == "https" {
		return "443"
	}
	return "80"
}
