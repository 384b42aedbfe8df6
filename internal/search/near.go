package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// How many words of a query are mended, how many near words are tried for
// each, and how many queries are offered.
const (
	maxMended      = 4
	maxCandidates  = 24
	maxSuggestions = 3
)

// Near returns queries like text, best first, in which each word that finds
// nothing is replaced by a near one that does. Only what is in scope and in
// the subscriptions is ever offered.
func Near(ctx context.Context, index Index, scope *Scope, subscriptions []int64, text string) ([]string, error) {
	count := func(q Text) (int, error) {
		result, err := Run(ctx, index, scope, Request{Query: q, Subscriptions: subscriptions, Order: NewestFirst, Limit: 1, Capped: true})
		if err != nil {
			return 0, err
		}
		return result.Total, nil
	}
	suggestions, mended := slices.Repeat([]string{text}, maxSuggestions), 0
	for _, word := range singleWords(Parse(text)) {
		if n, err := count(word); err != nil {
			return nil, err
		} else if n > 0 {
			continue
		}
		if mended++; mended > maxMended {
			break
		}
		near, err := neighbours(ctx, index, spell(word.Words))
		if err != nil {
			return nil, err
		}
		for i := range near {
			if near[i].hits, err = count(Text{Words: near[i].spelling, Field: word.Field, Exact: true}); err != nil {
				return nil, err
			}
		}
		near = slices.DeleteFunc(near, func(n neighbour) bool { return n.hits == 0 })
		slices.SortStableFunc(near, func(a, b neighbour) int { return cmp.Or(a.distance-b.distance, b.hits-a.hits) })
		for i := 0; i < len(suggestions) && len(near) > 0; i++ {
			suggestions[i] = replaceWord(suggestions[i], word.Words, near[min(i, len(near)-1)].spelling)
		}
	}
	return slices.DeleteFunc(slices.Compact(suggestions), func(s string) bool { return s == text }), nil
}

// singleWords returns the wanted texts of q that are one whole word each.
func singleWords(q Query) (words []Text) {
	rewrite(q, true, func(leaf Query, wanted bool) Query {
		if t, ok := leaf.(Text); ok && wanted && !strings.Contains(t.Words, "*") {
			if tokens := tokenize(t.Words, unmarked); len(tokens) == 1 && tokens[0].kind.stemmed() {
				t.Words = t.Words[tokens[0].start:tokens[0].end]
				words = append(words, t)
			}
		}
		return leaf
	})
	return words
}

func replaceWord(text, old, with string) string {
	for _, t := range tokenize(text, unmarked) {
		if text[t.start:t.end] == old {
			return text[:t.start] + with + text[t.end:]
		}
	}
	return text
}

type neighbour struct {
	spelling       string
	distance, hits int
}

// neighbours returns the nearest words of the vocabulary: one slip away, or
// two for a long word. Of those that start otherwise it finds only some.
func neighbours(ctx context.Context, index Index, spelling string) ([]neighbour, error) {
	form := []rune(fold(spelling))
	if len(form) < 3 {
		return nil, nil
	}
	limit := 1
	if len(form) >= 7 {
		limit = 2
	}
	words, err := index.WordsStarting(ctx, string(form[0]), len(form)-limit, len(form)+limit)
	if err != nil {
		return nil, err
	}
	others, err := index.Words(ctx, otherStarts(spelling))
	if err != nil {
		return nil, err
	}
	byForm := map[string]neighbour{} // with its first spelling, in whatever order a store lists them
	for _, w := range append(words, others...) {
		if n := utf8.RuneCountInString(w.Form) - len(form); n < -limit || n > limit {
			continue
		}
		if d := distance(form, []rune(w.Form)); d > 0 && d <= limit {
			byForm[w.Form] = neighbour{spelling: min(w.Spelling, cmp.Or(byForm[w.Form].spelling, w.Spelling)), distance: d}
		}
	}
	near := slices.Collect(maps.Values(byForm))
	slices.SortFunc(near, func(a, b neighbour) int {
		return cmp.Or(a.distance-b.distance, strings.Compare(a.spelling, b.spelling))
	})
	return near[:min(len(near), maxCandidates)], nil
}

// otherStarts returns the stems that a word would have but for a slip in its first letter.
func otherStarts(spelling string) (stems []string) {
	var words []Word
	for i := range stemmers {
		words = stemmers[i].appendWords(words, spelling)
	}
	for _, stem := range distinctStems(words) {
		if r := []rune(stem); len(r) >= 2 {
			rest := string(r[1:])
			stems = append(stems, rest, string(r[1])+string(r[0])+string(r[2:]))
			for c := 'a'; c <= 'z'; c++ {
				stems = append(stems, string(c)+rest, string(c)+stem)
			}
		}
	}
	return stems
}

// distance counts the letters to add, drop, change or swap with their neighbour to make b of a.
func distance(a, b []rune) int {
	n := len(b) + 1
	cells := make([]int, 3*n)
	older, previous, current := cells[:n], cells[n:2*n], cells[2*n:]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			current[j+1] = min(change, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], older[j-1]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
