package scrutari

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// maxOperands bounds the operands of one query or filter, and so its nesting.
const maxOperands = 64

// An operation is operands joined by &&, || and !, with parentheses: the syntax
// of advanced queries and of filters. && binds tighter than ||.
type operation struct {
	parameter, rest string
	operand         func(string) (search.Query, error)
	steps           int
}

func parseOperation(parameter, source string, operand func(string) (search.Query, error)) (search.Query, error) {
	o := &operation{parameter: parameter, rest: source, operand: operand}
	q, err := o.either()
	switch {
	case err != nil || o.rest == "":
		return q, err
	case strings.ContainsAny(o.rest[:1], "()&|"):
		return nil, o.fault(wrongSyntax)
	}
	return nil, o.fault(unexpectedSpace)
}

func (o *operation) fault(key string) error { return &Fault{key, o.parameter, text(o.rest)} }

func (o *operation) take(token string) (ok bool) {
	o.rest, ok = strings.CutPrefix(strings.TrimSpace(o.rest), token)
	return ok
}

func (o *operation) either() (search.Query, error) {
	var parts search.Or
	for ok := true; ok; ok = o.take("||") {
		var all search.And
		for ok := true; ok; ok = o.take("&&") {
			q, err := o.one()
			if err != nil {
				return nil, err
			}
			all = append(all, q)
		}
		parts = append(parts, all)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return parts, nil
}

func (o *operation) one() (search.Query, error) {
	if o.steps++; o.steps > maxOperands {
		return nil, o.fault(wrongSyntax)
	}
	if o.take("!") {
		q, err := o.one()
		return search.Not{Query: q}, err
	}
	if o.take("(") {
		q, err := o.either()
		if err == nil && !o.take(")") {
			err = o.fault(wrongSyntax)
		}
		return q, err
	}
	token, rest, closed := cutToken(o.rest, "()&|")
	switch {
	case !closed:
		return nil, o.fault(unclosedQuote)
	case token == "":
		return nil, o.fault(missingWord)
	}
	o.rest = rest
	return o.operand(token)
}

// cutToken splits s before its first space or stop that is not inside quotes.
func cutToken(s, stops string) (token, rest string, closed bool) {
	closed = true
	for i, r := range s {
		if r == '"' {
			closed = !closed
		} else if closed && (unicode.IsSpace(r) || strings.ContainsRune(stops, r)) {
			return s[:i], s[i:], true
		}
	}
	return s, "", closed
}

// A query is a search's q, translated.
type query struct {
	search.Query
	// Terms are as they were typed, and Spelling is all of it in the advanced syntax.
	terms    []term
	spelling string
}

type term struct {
	typed string
	search.Text
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// newTerm reads a word or a quoted phrase. A word with no star of its own gets
// one where wildchar says, unless it is so short that Scrutari would not index it.
func newTerm(typed, wildchar string) term {
	words := strings.Trim(typed, `"`)
	quoted := words != typed
	if !quoted && !strings.Contains(words, "*") && utf8.RuneCountInString(words) > 2 {
		if wildchar == "start" || wildchar == "both" {
			words = "*" + words
		}
		if wildchar == "end" || wildchar == "both" {
			words = strings.TrimRightFunc(words, func(r rune) bool { return !isWordRune(r) }) + "*"
		}
	}
	return term{typed, search.Text{Words: words, Exact: true, Inside: strings.HasPrefix(words, "*")}}
}

func (t term) spelling() string {
	if strings.Contains(t.Words, "*") && !strings.Contains(t.Words, " ") {
		return t.Words
	}
	return `"` + t.Words + `"`
}

// A finder gives the condition that a fiche has some words, in the thesauri that a search may use.
type finder func(search.Text) search.Query

// simpleQuery reads terms that must all match, or with union any.
func simpleQuery(source, wildchar string, union bool, find finder) (*query, error) {
	q := new(query)
	var parts []search.Query
	var spellings []string
	for rest := strings.TrimSpace(source); rest != "" && len(parts) < maxOperands; rest = strings.TrimSpace(rest) {
		var token string
		var closed bool
		if token, rest, closed = cutToken(rest, ""); !closed {
			return nil, &Fault{unclosedQuote, "q", text(token)}
		}
		if strings.ContainsFunc(token, isWordRune) {
			t := newTerm(token, wildchar)
			q.terms, parts, spellings = append(q.terms, t), append(parts, find(t.Text)), append(spellings, t.spelling())
		}
	}
	switch {
	case len(parts) == 0:
		return nil, &Fault{emptyToken, "q", text(source)}
	case union:
		q.Query, q.spelling = search.Or(parts), strings.Join(spellings, " || ")
	default:
		q.Query, q.spelling = search.And(parts), strings.Join(spellings, " && ")
	}
	return q, nil
}

// advancedQuery reads an operation, whose bare words are prefixes, as the client's help has it.
func (c *call) advancedQuery(source string, find finder) (*query, error) {
	q := &query{spelling: source}
	var err error
	q.Query, err = parseOperation("q", source, func(token string) (search.Query, error) {
		head, _, _ := strings.Cut(token, `"`)
		colon := strings.LastIndexByte(head, ':')
		scope, typed := token[:max(colon, 0)], token[colon+1:]
		switch {
		case !strings.ContainsFunc(typed, isWordRune):
			return nil, &Fault{emptyToken, "q", text(token)}
		case typed[0] != '"' && strings.ContainsFunc(typed, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("*-'’", r) }):
			return nil, &Fault{wrongCharacter, "q", text(token)}
		}
		t := newTerm(typed, "end")
		q.terms = append(q.terms, t)
		return c.scoped(scope, t.Text, find)
	})
	return q, err
}

// scoped limits words to the field that a prefix names.
func (c *call) scoped(scope string, words search.Text, find finder) (search.Query, error) {
	within := func(part func(*portal.Hit) []string) search.Query {
		read := c.Portal.InText(words, func(h *portal.Hit) string { return strings.Join(part(h), "\n") })
		return search.And{words, search.Sieve(func(ctx context.Context, ids []int64) ([]int64, error) {
			if err := c.Admit(len(ids)); err != nil {
				return nil, err
			}
			return read(ctx, ids)
		})}
	}
	switch scope {
	case "":
	case "titre":
		words.Field = search.InTitle
	case "motcle":
		words.Field = search.InKeywords
	case authorsAttr:
		words.Field = search.InAuthors
	case "soustitre":
		// The index has a fiche's whole subtitle; a feed's entry has its excerpt in its place.
		subtitle := words
		subtitle.Field = search.InSubtitle
		return search.Or{subtitle, within(func(h *portal.Hit) []string { return []string{h.Excerpt} })}, nil
	case "supplement":
		return within(func(h *portal.Hit) []string { return append(attributeValues(h, ""), ficheOf(h).Complements...) }), nil
	default:
		if !strings.Contains(scope, ":") {
			return nil, &Fault{unknownScope, "q", text(scope)}
		}
		if !c.hasAttribute(scope) {
			return nil, &Fault{unknownAttr, "q", text(scope)}
		}
		return within(func(h *portal.Hit) []string { return attributeValues(h, scope) }), nil
	}
	return find(words), nil
}

func (c *call) hasAttribute(name string) bool {
	return slices.ContainsFunc(c.Table.Bases, func(b *portal.Base) bool {
		return slices.ContainsFunc(b.Records, func(r *portal.Record) bool { return r.HasAttribute(name, "") })
	})
}

// attributeValues returns those of one attribute, or for "" of all.
func attributeValues(h *portal.Hit, name string) (values []string) {
	for _, a := range ficheOf(h).Attributes {
		if name == "" || a.Name == name {
			values = append(values, a.Values...)
		}
	}
	return values
}
