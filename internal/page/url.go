package page

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Resolve makes a reference absolute as a browser would. It returns "" for one
// that is malformed, or relative when base is nil.
func Resolve(base *url.URL, ref string) string {
	ref = strings.TrimSpace(ref)
	if strings.ContainsAny(ref, "\t\r\n") {
		ref = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(ref)
	}
	if strings.HasPrefix(ref, "https://") || strings.HasPrefix(ref, "http://") {
		return strings.ReplaceAll(ref, " ", "%20")
	}
	if base != nil && base.Host != "" && isPlainPath(ref) {
		return base.Scheme + "://" + base.Host + ref
	}
	u, err := url.Parse(ref)
	if err != nil { // browsers take a percent sign that begins no escape as itself
		if u, err = url.Parse(strings.ReplaceAll(ref, "%", "%25")); err != nil {
			return ""
		}
	}
	switch {
	case u.IsAbs():
	case base != nil:
		u = base.ResolveReference(u)
	case u.Host != "":
		u.Scheme = "https"
	default:
		return ""
	}
	return strings.ReplaceAll(u.String(), " ", "%20")
}

// isPlainPath reports whether a reference is a path from the root in which
// nothing needs resolving or escaping, as most are.
func isPlainPath(ref string) bool {
	odd := func(r rune) bool {
		return r <= '%' || r > 'z' || r == '<' || r == '>' || r >= '[' && r <= '`' && r != '_'
	}
	return strings.HasPrefix(ref, "/") && !strings.HasPrefix(ref, "//") && !strings.Contains(ref, "/.") && !strings.ContainsFunc(ref, odd)
}

// maxBase is the most bytes in a base, which every reference repeats.
const maxBase = 4096

// parseBase returns nil for an address against which nothing can be resolved.
// Credentials are dropped, or every link would inherit them.
func parseBase(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || !u.IsAbs() || len(address) > maxBase {
		return nil
	}
	u.User = nil
	return u
}

// SafeURL returns a link's address without its tracking parameters, or "" if it
// is relative or its scheme could run code or open a local file.
func SafeURL(address string) string {
	switch scheme, _, ok := strings.Cut(address, ":"); strings.ToLower(scheme) {
	case "http", "https":
		if uri.IsWeb(address) {
			return StripTracking(address)
		}
	case "mailto", "tel", "sms", "ftp", "magnet", "geo", "xmpp", "irc", "ircs", "matrix", "news", "gemini", "gopher", "webcal":
		if ok {
			return address
		}
	}
	return ""
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// StripTracking removes the query parameters that only say who clicked where.
// The rest of the address stays as written.
func StripTracking(address string) string {
	rest, _, _ := strings.Cut(address, "#")
	path, query, ok := strings.Cut(rest, "?")
	if !ok {
		return address
	}
	fragment := address[len(rest):]
	kept := slices.DeleteFunc(strings.Split(query, "&"), isTracking)
	if len(kept) == 0 {
		return path + fragment
	}
	return path + "?" + strings.Join(kept, "&") + fragment
}

func isTracking(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	switch name = strings.ToLower(name); name {
	case "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid", "igshid",
		"srsltid", "mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "__hssc", "__hstc", "__hsfp", "hsctatracking",
		"_ga", "_gl", "_openstat", "oly_anon_id", "oly_enc_id", "vero_id", "vero_conv", "ck_subscriber_id",
		"pk_campaign", "pk_kwd", "pk_source", "pk_medium", "at_medium", "at_campaign", "xtor", "wt_mc", "wt.mc_id":
		return true
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "mtm_")
}

// isBeacon reports whether an image's address is that of a well-known counter.
func isBeacon(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	for _, prefix := range [...]string{
		"feeds.feedburner.com/~r/", "feeds.feedburner.com/~ff/", "feedproxy.google.com/~r/", "pixel.wp.com/",
		"stats.wordpress.com/", "feeds.wordpress.com/1.0/", "blogger.googleusercontent.com/tracker/",
		"www.google-analytics.com/", "medium.com/_/stat", "www.facebook.com/tr?", "pixel.quantserve.com/",
	} {
		if strings.HasPrefix(rest, prefix) {
			return true
		}
	}
	return false
}
