package search

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/language"
)

type stemmer struct {
	language string // two letters
	stem     func(*snowballstem.Env) bool
}

// stemmers starts with the one for all other languages, which changes nothing.
var stemmers = [...]stemmer{
	{"", func(*snowballstem.Env) bool { return true }},
	{"ar", arabic.Stem}, {"da", danish.Stem}, {"de", german.Stem}, {"en", english.Stem},
	{"es", spanish.Stem}, {"fi", finnish.Stem}, {"fr", french.Stem}, {"ga", irish.Stem},
	{"hu", hungarian.Stem}, {"it", italian.Stem}, {"nl", dutch.Stem}, {"no", norwegian.Stem},
	{"pt", portuguese.Stem}, {"ro", stemRomanian}, {"ru", russian.Stem}, {"sr", stemSerbian},
	{"sv", swedish.Stem}, {"ta", tamil.Stem}, {"tr", turkish.Stem},
}

// stemRomanian gives Snowball the cedillas that it expects, where today's text has commas.
func stemRomanian(env *snowballstem.Env) bool {
	env.SetCurrent(strings.ReplaceAll(strings.ReplaceAll(env.Current(), "ș", "ş"), "ț", "ţ"))
	return romanian.Stem(env)
}

// stemSerbian only joins đ with "dj", as it is typed on other keyboards.
func stemSerbian(env *snowballstem.Env) bool {
	env.SetCurrent(strings.ReplaceAll(strings.ReplaceAll(env.Current(), "đ", "dj"), "ђ", "dj"))
	return true
}

// stripsPrefixes reports whether a stem may start otherwise than its word's form.
func (s *stemmer) stripsPrefixes() bool {
	return s.language == "ar" || s.language == "ga" || s.language == "ta"
}

// stemmerFor returns the stemmer of a language that [Language] gave.
func stemmerFor(language string) *stemmer {
	if language == "bs" || language == "hr" {
		language = "sr"
	}
	for i := range stemmers {
		if stemmers[i].language == language {
			return &stemmers[i]
		}
	}
	return &stemmers[0]
}

func (s *stemmer) appendWords(words []Word, spelling string) []Word {
	form := fold(spelling)
	for _, stem := range s.stems(spelling, form) {
		words = append(words, Word{Stem: stem, Language: s.language, Spelling: spelling, Form: form})
	}
	return words
}

// stems returns the folded stem of a spelling and the stem of its form. Neither
// does alone: the first misses words typed without accents, and the second
// parts words whose endings differ by an accent.
func (s *stemmer) stems(spelling, form string) []string {
	env := snowballstem.NewEnv(spelling)
	s.stem(env)
	stem := fold(env.Current())
	if stem == "" {
		stem = form
	}
	if form != spelling {
		env.SetCurrent(form)
		if s.stem(env); env.Current() != stem && env.Current() != "" {
			return []string{stem, env.Current()}
		}
	}
	return []string{stem}
}

// Language returns the language of a tag as feeds write it: "pt" for "pt_BR"
// and "fr" for "fra". It is "" if the tag names none.
func Language(tag string) string {
	tag = strings.ToLower(strings.TrimSpace(tag))
	if i := strings.IndexAny(tag, "-_,; "); i >= 0 {
		tag = tag[:i]
	}
	if len(tag) != 2 || !isASCIILetter(tag[0]) || !isASCIILetter(tag[1]) {
		parsed, err := language.All.Parse(tag)
		base, confidence := parsed.Base()
		if err != nil || confidence != language.Exact {
			return ""
		}
		tag = base.String()
	}
	if tag == "nb" || tag == "nn" {
		return "no"
	}
	return tag
}
