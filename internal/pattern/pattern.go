// Package pattern chooses among addresses, by wildcards and regular expressions.
package pattern

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Set is patterns to include and to exclude. The zero Set allows everything.
type Set struct{ Include, Exclude []*regexp.Regexp }

// Compile reads patterns, one a line. Each matches anywhere in an
// address, and its * stands for any run of characters; after "re:" it is a
// regular expression instead.
func Compile(include, exclude string) (p Set, err error) {
	if p.Include, err = compileLines(include); err == nil {
		p.Exclude, err = compileLines(exclude)
	}
	return p, err
}

func compileLines(text string) (patterns []*regexp.Regexp, err error) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		expression, isRegexp := strings.CutPrefix(line, "re:")
		if !isRegexp {
			expression = strings.ReplaceAll(regexp.QuoteMeta(line), `\*`, ".*")
		}
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("the pattern %q cannot be read: %w", line, err)
		}
		if line != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

// Allow reports whether an address is included and not excluded. With no
// include pattern, all are included.
func (p Set) Allow(address string) bool {
	return (len(p.Include) == 0 || matches(p.Include, address)) && !p.Excludes(address)
}

// Excludes reports whether an exclude pattern matches an address.
func (p Set) Excludes(address string) bool { return len(p.Exclude) > 0 && matches(p.Exclude, address) }

// matches tries an address as written, and as a browser shows it.
func matches(patterns []*regexp.Regexp, address string) bool {
	shown, _ := url.PathUnescape(address)
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(address) || pattern.MatchString(shown) })
}
