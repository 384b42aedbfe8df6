// Package robots reads what a site asks of programs: robots.txt (RFC 9309) and
// the noindex and nofollow directives.
//
// It is not temoto/robotstxt, which departs from the RFC on escapes, on ties
// between rules and on agents' names, and refuses a file with a stray line.
package robots

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Agent is the product token by which a site can address Sheaf.
const Agent = "sheaf"

// MaxBytes is how much of a robots.txt is read; the RFC asks for 500 KiB.
const MaxBytes = 512 << 10

const maxDelay = 24 * time.Hour

// Rules are what one robots.txt says to one agent. The zero value allows everything.
type Rules struct {
	// Delay is the Crawl-delay, at most a day.
	Delay time.Duration
	// Sitemaps are the addresses on Sitemap lines, as written.
	Sitemaps []string
	paths    []pathRule
}

type pathRule struct {
	pattern spelling
	allow   bool
}

// Parse returns the rules of the groups that name agent or, if none does, of
// those for "*". Lines that it does not understand are skipped.
func Parse(text []byte, agent string) *Rules {
	var own, general Rules
	var sitemaps []string
	// Only Allow and Disallow end a run of agents (RFC 9309, 2.2.4), but whoever
	// writes a Crawl-delay means it for those named since the last one.
	var ruled, delayed audience
	var named bool
	content := strings.TrimPrefix(string(text[:min(len(text), MaxBytes)]), "\ufeff")
	if len(text) >= MaxBytes { // half a rule would say more than the whole
		content = content[:strings.LastIndexAny(content, "\r\n")+1]
	}
	for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key {
		case "sitemap":
			if value != "" {
				sitemaps = append(sitemaps, value)
			}
		case "user-agent":
			var rules *Rules
			if token := value[:strings.IndexAny(value+" ", "/ \t")]; strings.EqualFold(token, agent) {
				rules, named = &own, true
			} else if token == "*" {
				rules = &general
			}
			ruled.add(rules)
			delayed.add(rules)
		case "allow", "disallow":
			ruled.addressed, delayed.addressed = true, true
			for _, r := range ruled.rules {
				if value != "" {
					r.paths = append(r.paths, pathRule{spell(value, true), key == "allow"})
				}
			}
		case "crawl-delay":
			delayed.addressed = true
			for _, r := range delayed.rules {
				if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
					r.Delay = max(r.Delay, time.Duration(min(seconds, maxDelay.Seconds())*float64(time.Second)))
				}
			}
		}
	}
	if !named {
		own = general
	}
	own.Sitemaps = sitemaps
	return &own
}

// An audience is whose rules a run of User-agent lines stands for.
type audience struct {
	rules []*Rules
	// addressed says that the next agent begins another run.
	addressed bool
}

// add takes nil for an agent whose rules are not kept.
func (a *audience) add(r *Rules) {
	if a.addressed {
		*a = audience{}
	}
	if r != nil && !slices.Contains(a.rules, r) {
		a.rules = append(a.rules, r)
	}
}

// Allows reports whether an address may be fetched: the longest matching rule
// decides, and Allow wins a tie.
func (r *Rules) Allows(u *url.URL) bool {
	if len(r.paths) == 0 || u.Path == "/robots.txt" {
		return true
	}
	path := spell(u.RequestURI(), false)
	allowed, longest := true, -1
	for _, rule := range r.paths {
		n := len(rule.pattern.exact)
		if (n > longest || n == longest && rule.allow) && (matches(rule.pattern.exact, path.exact) || matches(rule.pattern.loose, path.loose)) {
			allowed, longest = rule.allow, n
		}
	}
	return allowed
}

// matches reports whether a path starts as a pattern does, where * stands for
// any run of characters and a final $ for the end.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, more := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, piece)
	for ok && more {
		if piece, pattern, more = strings.Cut(pattern, "*"); anchored && !more {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
	}
	return ok && (!anchored || path == "")
}

// A spelling is a path or a pattern as it is compared. In its loose form, an
// address within the query is the same whether or not it is escaped (RFC 9309, 2.2.2).
type spelling struct{ exact, loose string }

// spell escapes each * and $ that stands for itself (RFC 9309, 2.2.3).
func spell(text string, isPattern bool) spelling {
	end := ""
	if !isPattern {
		text = strings.ReplaceAll(text, "*", "%2A")
	} else if rest, anchored := strings.CutSuffix(text, "$"); anchored {
		text, end = rest, "$"
	}
	text = normalize(text) + end
	_, query, _ := strings.Cut(text, "?")
	return spelling{text, text[:len(text)-len(query)] + strings.ReplaceAll(strings.ReplaceAll(query, "%2F", "/"), "%3A", ":")}
}

// normalize spells a path one way: escapes in upper case, on $ and every byte
// that may not stand in a URI, and on no unreserved character (RFC 9309, 2.2.2).
func normalize(path string) string {
	var out []byte
	for i := 0; i < len(path); i++ {
		c, escape := path[i], path[i] <= ' ' || path[i] > '~' || strings.IndexByte("$\"<>\\^`{|}", path[i]) >= 0
		if c == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
				escape = len(url.QueryEscape(string(rune(c)))) > 1 || c == ' '
			}
		}
		if escape {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Directives reads a robots meta element's content or an X-Robots-Tag header.
// Directives that follow another program's name ("otherbot: noindex") are not ours.
func Directives(value string) (noIndex, noFollow bool) {
	ours := true
	for part := range strings.SplitSeq(strings.ToLower(value), ",") {
		if name, rest, ok := strings.Cut(part, ":"); ok {
			if name = strings.TrimSpace(name); strings.HasPrefix(name, "max-") || name == "unavailable_after" {
				continue
			}
			ours, part = name == Agent || name == "*", rest
		}
		for word := range strings.FieldsSeq(part) {
			noIndex = noIndex || ours && (word == "noindex" || word == "none")
			noFollow = noFollow || ours && (word == "nofollow" || word == "none")
		}
	}
	return noIndex, noFollow
}
