package check

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// judgeURL holds text to RFC 3986, or with the trait Unicode to RFC 3987, and to
// the rules of its scheme. net/url takes much that they do not.
func judgeURL(text string, traits schema.Traits) fault {
	written := uri.Scheme(text)
	scheme, rest := strings.ToLower(written), text
	if scheme != "" {
		rest = text[len(scheme)+1:]
	}
	authority, path, hasAuthority := splitAuthority(rest)
	if f := judgeURLCharacters(authority, "[]", traits); f.code != "" {
		return f
	}
	if f := judgeURLCharacters(path, "", traits); f.code != "" {
		return f
	}
	host, ok := hostOf(authority)
	switch isWeb := scheme == "http" || scheme == "https"; {
	case !ok:
		return fault{code: feed.BadURL, says: "has a malformed host or port"}
	case strings.Count(path, "#") > 1:
		return fault{code: feed.BadURL, says: "has more than one #", hint: "Write each # after the first as %23."}
	case text == "" && traits&schema.Relative == 0:
		return fault{code: feed.BadURL, hint: "Give a whole address, or leave it out."}
	case scheme == "" && traits&schema.Relative == 0:
		return fault{code: feed.RelativeURL, says: "is not an absolute address"}
	case scheme == "":
		if i := strings.IndexAny(path, ":/?#"); !hasAuthority && i >= 0 && path[i] == ':' {
			return fault{code: feed.BadURL, says: "has a colon but no scheme"}
		}
	case (isWeb || scheme == "ftp") && host == "":
		return fault{code: feed.BadURL, says: "has no host after %s://", detail: scheme}
	case isWeb:
	case traits&schema.Web != 0:
		return fault{code: feed.BadURL, says: "is not an http or https address"}
	case scheme == "tag":
		return judgeTag(rest)
	case scheme == "urn" && traits&schema.ID != 0:
		return judgeURN(rest)
	case !isRegistered(scheme):
		return fault{code: feed.Unregistered, says: "has the unusual scheme %s:", detail: written, hint: "Use https: where you can."}
	}
	return fault{}
}

func splitAuthority(rest string) (authority, path string, ok bool) {
	after, ok := strings.CutPrefix(rest, "//")
	if !ok {
		return "", rest, false
	}
	for i := range len(after) {
		if c := after[i]; c == '/' || c == '?' || c == '#' {
			return after[:i], after[i:], true
		}
	}
	return after, "", true
}

// hostOf returns an authority's host, and whether it and the port are well formed.
func hostOf(authority string) (host string, ok bool) {
	host = authority[strings.LastIndexByte(authority, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if port := host[colon+1:]; port != "" && !isDigits(port) {
			return "", false
		}
		host = host[:colon]
	}
	if isEnclosed(host, '[', ']') {
		_, err := netip.ParseAddr(host[1 : len(host)-1])
		return host, err == nil
	}
	return host, !strings.ContainsAny(host, "[]:")
}

// urlMarks has a bit for each of !#$&'()*+,-./0-9:;=?, and then for @A-Z_a-z~.
var urlMarks = [2]uint64{0xAFFFFFDA00000000, 0x47FFFFFE87FFFFFF}

func judgeURLCharacters(part, also string, traits schema.Traits) fault {
	for i := 0; i < len(part); i++ {
		switch c := part[i]; {
		case c >= utf8.RuneSelf:
			if traits&schema.Unicode == 0 {
				r, _ := utf8.DecodeRuneInString(part[i:])
				return fault{
					code: feed.BadURL, says: "has a character outside ASCII",
					hint: fmt.Sprintf("Write %q as %s; a host takes its xn-- form.", r, url.PathEscape(string(r))),
				}
			}
		case urlMarks[c/64]>>(c%64)&1 != 0, strings.IndexByte(also, c) >= 0:
		case c != '%':
			return fault{
				code: feed.BadURL, says: "has %s, a character that no address may have", detail: strconv.QuoteRune(rune(c)),
				hint: fmt.Sprintf("Write it as %%%02X, or remove it.", c),
			}
		case i+2 >= len(part) || !isHex(part[i+1:i+3]):
			return fault{code: feed.BadURL, says: "has a % that starts no escape", hint: "Write it as %25."}
		}
	}
	return fault{}
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF") == "" }

// judgeTag reads what follows "tag:" by RFC 4151.
func judgeTag(rest string) fault {
	entity, _, ok := strings.Cut(rest, ":")
	authority, date, _ := strings.Cut(entity, ",")
	if user, domain, isEmail := strings.Cut(authority, "@"); isEmail {
		ok, authority = ok && user != "" && consistsOf(user, "-._"), domain
	}
	for label := range strings.SplitSeq(authority, ".") {
		ok = ok && label != "" && consistsOf(label, "-") && strings.Trim(label, "-") == label
	}
	switch t, f := judgeW3C(date, false); {
	case !ok || f.code != "":
		return fault{code: feed.BadID, says: "is not a well-formed tag: URI", hint: "Write a domain, a date and a name: tag:example.org,2025-03-04:post-1."}
	case time.Until(t) > grace:
		return fault{code: feed.FragileID, says: "has a date in the future, when the domain may be another's"}
	case authority != strings.ToLower(authority):
		return fault{code: feed.FragileID, says: "has capitals in its domain"}
	}
	return fault{}
}

// judgeURN reads what follows "urn:" by RFC 8141.
func judgeURN(rest string) fault {
	const longestNamespace = 32
	namespace, name, _ := strings.Cut(rest, ":")
	if len(namespace) < 2 || len(namespace) > longestNamespace || !consistsOf(namespace, "-") || namespace[0] == '-' || name == "" {
		return fault{code: feed.BadID, says: "is not a well-formed URN", hint: "Write urn:, a namespace of letters, digits and hyphens, a colon, and a name."}
	}
	if id, _, _ := strings.Cut(name, "#"); strings.EqualFold(namespace, "uuid") && !IsUUID(id) {
		return fault{code: feed.BadID, says: "does not hold a UUID", hint: "A UUID is hexadecimal digits in groups of 8, 4, 4, 4 and 12."}
	}
	return fault{}
}

// IsUUID reports whether text is a UUID as RFC 9562 writes it.
func IsUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' &&
		isHex(text[:8]) && isHex(text[9:13]) && isHex(text[14:18]) && isHex(text[19:23]) && isHex(text[24:])
}

// isRegistered knows the schemes in IANA's registry that have a use in a feed.
func isRegistered(scheme string) bool {
	switch scheme {
	case "about", "acct", "ark", "at", "cid", "data", "dav", "did", "dns", "doi", "file", "ftp", "geo", "git", "gopher", "imap",
		"info", "ipfs", "ipns", "irc", "ircs", "ldap", "magnet", "mailto", "matrix", "mid", "mms", "news", "ni", "nntp", "rtmp",
		"rtsp", "sftp", "sip", "sips", "sms", "ssh", "tel", "telnet", "urn", "webcal", "ws", "wss", "xmpp":
		return true
	}
	return false
}

// Canonical returns an absolute address in the form that RFC 4287, section
// 4.2.6, recommends for ids, and by which two addresses can be compared.
func Canonical(address string) string {
	written := uri.Scheme(address)
	if written == "" {
		return address
	}
	scheme := strings.ToLower(written)
	authority, path, hasAuthority := splitAuthority(address[len(scheme)+1:])
	if !hasAuthority {
		return scheme + ":" + withCanonicalEscapes(path)
	}
	at := strings.LastIndexByte(authority, '@') + 1
	user, host := authority[:at], strings.TrimSuffix(strings.ToLower(authority[at:]), ":")
	if user == "@" || user == ":@" {
		user = ""
	}
	switch scheme {
	case "http":
		host = strings.TrimSuffix(host, ":80")
	case "https":
		host = strings.TrimSuffix(host, ":443")
	}
	if path = withCanonicalEscapes(path); !strings.HasPrefix(path, "/") {
		path = "/" + path
	} else if strings.Contains(path, "/.") && !strings.HasPrefix(path, "//") {
		path = uri.Resolve("/", path)
	}
	return scheme + "://" + user + strings.TrimSuffix(host, ".") + path
}

// withCanonicalEscapes undoes needless escapes, and puts the others in capitals.
func withCanonicalEscapes(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		if path[i] != '%' || i+2 >= len(path) || !isHex(path[i+1:i+3]) {
			out.WriteByte(path[i])
			continue
		}
		if char, _ := url.PathUnescape(path[i : i+3]); consistsOf(char, "-._~") {
			out.WriteString(char)
		} else {
			out.WriteString(strings.ToUpper(path[i : i+3]))
		}
		i += 2
	}
	return out.String()
}

// IsElsewhere reports whether a feed's link to itself, once resolved, differs
// from the address at which the feed was found. It is false if that is not known.
func IsElsewhere(self, address string) bool {
	return uri.IsWeb(address) && uri.IsWeb(self) && Canonical(self) != Canonical(address)
}
