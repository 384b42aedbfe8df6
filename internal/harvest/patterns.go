package harvest

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Patterns choose among the addresses that a sitemap lists.
type Patterns struct{ include, exclude []*regexp.Regexp }

// CompilePatterns reads patterns, one a line. Each matches anywhere in an
// address, and its * stands for any run of characters; after "re:" it is a
// regular expression instead.
func CompilePatterns(include, exclude string) (p Patterns, err error) {
	if p.include, err = compileLines(include); err == nil {
		p.exclude, err = compileLines(exclude)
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

// Allow reports whether an address, as written or as a browser shows it, is
// included and not excluded. With no include pattern, all are included.
func (p Patterns) Allow(address string) bool {
	shown, _ := url.PathUnescape(address)
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(address) || pattern.MatchString(shown) }
	return (len(p.include) == 0 || slices.ContainsFunc(p.include, matches)) && !slices.ContainsFunc(p.exclude, matches)
}
