package search

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxQueryWords is how many words of a query count.
const MaxQueryWords = 200

// maxStars is how many prefixes a query may have, since each costs as much as
// all the words that start so. Later ones are whole words.
const maxStars = 16

// maxNesting is the depth beyond which parentheses are ignored.
const maxNesting = 8

const quotes = `"“”„«»「」`

// Parse reads the query language. No text is an error: what is not syntax is
// searched for. A blank text finds everything, and one without a word nothing.
func Parse(text string) Query {
	if strings.TrimSpace(text) == "" {
		return And{}
	}
	p := parser{rest: text}
	if q := p.all(Anywhere, 0); q != nil {
		return q
	}
	return Or{}
}

// A parser's methods return nil for a stretch that asks for nothing.
type parser struct {
	rest    string
	words   int
	stars   int
	ignored int // open parentheses beyond maxNesting
}

// all reads conditions up to the closing parenthesis. OR binds its two
// neighbours, so "a b OR c" needs a.
func (p *parser) all(field Field, depth int) Query {
	var groups []Or
	joined := false
	for p.words < MaxQueryWords {
		if p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace); p.rest == "" {
			break
		}
		if p.take(")") {
			if p.ignored > 0 {
				p.ignored--
			} else if depth > 0 {
				break
			}
			continue
		}
		if len(groups) > 0 && p.operator("OR") {
			joined = true
			continue
		}
		if len(groups) > 0 && p.operator("AND") {
			continue
		}
		switch q := p.one(field, depth); {
		case q == nil:
		case joined:
			groups[len(groups)-1] = append(groups[len(groups)-1], q)
			joined = false
		default:
			groups = append(groups, Or{q})
		}
	}
	var all And
	for _, group := range groups {
		all = append(all, single(group, group))
	}
	return single(all, all)
}

// single returns whole, or its only part.
func single(whole Query, parts []Query) Query {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return whole
}

func (p *parser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) operator(name string) bool {
	return p.rest[:p.wordEnd()] == name && p.take(name)
}

func (p *parser) wordEnd() int {
	end := strings.IndexFunc(p.rest, func(r rune) bool {
		return unicode.IsSpace(r) || r == '(' || r == ')' || strings.ContainsRune(quotes, r)
	})
	if end < 0 {
		return len(p.rest)
	}
	return end
}

// one reads a word, a phrase, a filter or a group, with its minus if any. Two
// minuses are an option of some program, like --help.
func (p *parser) one(field Field, depth int) Query {
	negated := !strings.HasPrefix(p.rest, "--") && p.take("-")
	q := p.operand(field, depth)
	if negated && q != nil {
		return Not{q}
	}
	return q
}

func (p *parser) operand(field Field, depth int) Query {
	if name, _, ok := strings.Cut(p.rest[:p.wordEnd()], ":"); ok {
		before := p.rest
		p.rest = strings.TrimLeft(p.rest[len(name)+1:], " ")
		if named := fieldNamed(name); named != Anywhere && p.rest != "" {
			field = named
		} else if value, _ := p.value(); filter(name, value) != nil {
			p.words++
			return filter(name, value)
		} else {
			p.rest = before
		}
	}
	if p.take("(") {
		if depth < maxNesting {
			return p.all(field, depth+1)
		}
		p.ignored++
		return nil
	}
	words, quoted := p.value()
	if !quoted {
		words = withoutClitics(words)
	}
	tokens := tokenize(words, unmarked)
	if len(tokens) == 0 {
		return nil
	}
	if room := MaxQueryWords - p.words; len(tokens) > room {
		words = words[:tokens[room-1].end]
	}
	p.words += len(tokens)
	if p.stars += strings.Count(words, "*"); p.stars > maxStars {
		words = strings.ReplaceAll(words, "*", " ")
	}
	return Text{Words: words, Field: field, Exact: quoted}
}

// value reads a word, or what stands between quotes. An unclosed quote is
// ignored, as in: 27" monitor.
func (p *parser) value() (text string, quoted bool) {
	if r, size := utf8.DecodeRuneInString(p.rest); strings.ContainsRune(quotes, r) {
		p.rest = p.rest[size:]
		if end := strings.IndexAny(p.rest, quotes); end >= 0 {
			_, size = utf8.DecodeRuneInString(p.rest[end:])
			text, p.rest = p.rest[:end], p.rest[end+size:]
			if p.take("*") {
				text += "*"
			}
			return text, true
		}
	}
	end := p.wordEnd()
	text, p.rest = p.rest[:end], p.rest[end:]
	return text, false
}

// withoutClitics leaves the word that matters of "l'eau" and "reader's".
func withoutClitics(word string) string {
	i := strings.IndexAny(word, "'’")
	if i < 0 {
		return word
	}
	before, after := word[:i], strings.TrimLeft(word[i:], "'’")
	switch lower := strings.ToLower(before); {
	case strings.EqualFold(after, "s") && before != "":
		return before
	case after != "" && (lower == "l" || lower == "d" || lower == "qu"):
		return after
	}
	return word
}

func fieldNamed(name string) Field {
	switch strings.ToLower(name) {
	case "title":
		return InTitle
	case "subtitle":
		return InSubtitle
	case "author":
		return InAuthors
	case "tag":
		return InKeywords
	}
	return Anywhere
}

// filter returns the condition name:value, or nil if that is none.
func filter(name, value string) Query {
	value = strings.ToLower(value)
	switch strings.ToLower(name) {
	case "site":
		if host := cmp.Or(site(value), site("//"+value)); host != "" {
			return Site(strings.TrimLeft(host, "*."))
		}
	case "lang":
		if language := Language(value); language != "" {
			return InLanguage(language)
		}
	case "after":
		if t, ok := day(value); ok {
			return Period{From: t}
		}
	case "before":
		if t, ok := day(value); ok {
			return Period{Until: t}
		}
	case "is":
		switch value {
		case "unread":
			return Unread
		case "read":
			return Not{Unread}
		case "starred":
			return Starred
		}
	}
	return nil
}

// day returns the start of a year, a month or a day, in UTC.
func day(value string) (time.Time, bool) {
	for _, layout := range []string{"2006-1-2", "2006-1", "2006"} {
		if t, err := time.Parse(layout, strings.ReplaceAll(value, "/", "-")); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
