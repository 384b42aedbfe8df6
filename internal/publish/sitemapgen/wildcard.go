package sitemapgen

import (
	"regexp"
	"strings"
)

// wildcard returns the regular expression for a pattern in which * is any run
// of characters, slashes included, ? is any one, and [a-z] and [!a-z] are sets.
// It must match the whole address.
func wildcard(pattern string) string {
	var re strings.Builder
	for pattern != "" {
		n := 1
		switch set := wildcardSet(pattern); {
		case pattern[0] == '*':
			re.WriteString(".*")
		case pattern[0] == '?':
			re.WriteString(".")
		case set != "":
			n = len(set) + 2
			members, negated := strings.CutPrefix(set, "!")
			if re.WriteString("["); negated {
				re.WriteString("^")
			}
			re.WriteString(regexp.QuoteMeta(members) + "]")
		default:
			re.WriteString(regexp.QuoteMeta(pattern[:1]))
		}
		pattern = pattern[n:]
	}
	return "^" + re.String() + "$"
}

// wildcardSet returns what is between the brackets that begin a pattern, or "".
func wildcardSet(pattern string) string {
	rest, ok := strings.CutPrefix(pattern, "[")
	if set, _, closed := strings.Cut(rest, "]"); ok && closed && set != "!" {
		return set
	}
	return ""
}
