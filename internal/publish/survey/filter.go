package survey

import (
	"fmt"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// A Filter is sitemap_gen.py's: it passes or drops the addresses that match it.
// Its pattern was written for Python, whose look-arounds package regexp lacks.
type Filter struct {
	Pattern *regexp2.Regexp
	Pass    bool
}

// verdict returns whether a filter matches an address, and if the first that does passes it.
func (s *Survey) verdict(address string) (matched, pass bool) {
	for _, f := range s.Filters {
		if s.err != nil {
			break
		}
		if matched, err := f.Pattern.MatchString(address); err != nil {
			s.err = fmt.Errorf("the filter %s takes more than %v on %s: simplify it", f.Pattern, f.Pattern.MatchTimeout, address)
		} else if matched {
			return true, f.Pass
		}
	}
	return false, false
}

func (s *Survey) drops(address string) bool {
	matched, pass := s.verdict(address)
	return matched && !pass
}

// keepsSecret reports whether a verbatim survey leaves out what a folder or a
// log gave, and says so. A filter lets a secret through only by singling it
// out: one that passes all pages, say, was not written with backups in mind.
func (s *Survey) keepsSecret(address string) bool {
	name, query, _ := strings.Cut(s.Base.Relative(address), "?")
	if name = unescape(name); !isSecret(name) || s.screen(address) != "" {
		return false
	}
	twin := strings.TrimSuffix(s.Base.File(harmless(name))+"?"+query, "?")
	_, passed := s.verdict(address)
	if _, twinPassed := s.verdict(twin); passed && !twinPassed {
		return false
	}
	s.LeftOut(address, Private)
	return true
}
