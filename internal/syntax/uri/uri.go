// Package uri resolves references as RFC 3986 says, on their text. net/url
// would also encode and decode them, and refuse many that browsers follow.
package uri

import "strings"

// Resolve returns ref, trimmed, as seen from base. An absolute ref, and any ref
// when base is "", stays as written. An empty ref is the base.
func Resolve(base, ref string) string {
	ref = strings.TrimSpace(ref)
	if base == "" || Scheme(ref) != "" {
		return ref
	}
	base, _, _ = strings.Cut(base, "#")
	if ref == "" || ref[0] == '#' {
		return base + ref
	}
	base, _, _ = strings.Cut(base, "?")
	if ref[0] == '?' {
		return base + ref
	}
	origin, path := "", base
	if scheme := Scheme(base); scheme != "" {
		origin, path = scheme+":", base[len(scheme)+1:]
	}
	if strings.HasPrefix(ref, "//") {
		return origin + ref
	}
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		host, after, _ := strings.Cut(rest, "/")
		origin, path = origin+"//"+host, "/"+after
	}
	tail := ""
	if i := strings.IndexAny(ref, "?#"); i >= 0 {
		ref, tail = ref[:i], ref[i:]
	}
	if ref[0] != '/' {
		ref = path[:strings.LastIndexByte(path, '/')+1] + ref
	}
	return origin + RemoveDots(ref) + tail
}

// Scheme returns the part of an absolute reference before its colon, or "".
func Scheme(ref string) string {
	for i := range len(ref) {
		switch c := ref[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i > 0 && ('0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'):
		case c == ':':
			return ref[:i]
		default:
			return ""
		}
	}
	return ""
}

// IsWeb reports whether ref is an absolute http or https address.
func IsWeb(ref string) bool {
	scheme := Scheme(ref)
	return (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")) && strings.HasPrefix(ref[len(scheme):], "://")
}

// RemoveDots applies the "." and ".." of a path from the root. A relative path
// keeps them, since what it will be resolved against is not known yet.
func RemoveDots(path string) string {
	if !strings.HasPrefix(path, "/") || !strings.Contains(path, "/.") {
		return path
	}
	segments := strings.Split(path[1:], "/")
	kept := make([]string, 0, len(segments))
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}
