package search

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// testAnalyzer is shared, as making one takes longer than a fuzzer's case.
var testAnalyzer = NewAnalyzer("")

// What is found, and in which order, is tested on real indexes in package store.

// A change to these terms needs a new [Version].
func TestTerms(t *testing.T) {
	for _, tt := range []struct {
		name string
		doc  Document
		want string
	}{
		{"folded, with their language", Document{Body: "L'Œuvre, ﬁnie à ＸＭＬ", Language: "fr"}, "l_fr oeuvre_fr finie_fr a_fr xml_fr _ "},
		{"no stemmer", Document{Body: "Łódź", Language: "pl"}, "lodz_ _ "},
		{"digits and signs", Document{Body: "CO₂ 3.5 C++ F# a#b"}, "co2 3 5 c++ f# a b _ "},
		{"Serbian", Document{Body: "Џеп Džep", Language: "sr"}, "dzep_sr dzep_sr _ "},
		{"runs", Document{Body: "搜索引，好"}, "搜索 索引 引 好 _ "},
		{"decomposed kana", Document{Body: "か\u3099き"}, "がき き _ "},
		{"Hebrew points", Document{Body: "שָׁלוֹם", Language: "he"}, "שלום_ _ "},
		{"overlong", Document{Body: strings.Repeat("я", 60)}, strings.Repeat("я", 48) + " _ "},
		{"fields", Document{Title: "A b", Subtitle: "c", Authors: []string{"d"}, Keywords: []Keyword{{Name: "e", Labels: []Label{{"f", "fr"}}}}},
			"a b _ ^a ^b _ c _ ~c _ d _ @d _ e _ #e _ f_fr _ #f_fr _ "},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := string(testAnalyzer.Analyze(&tt.doc).Text); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestWordsAreNewUntilStored(t *testing.T) {
	a := NewAnalyzer("fr")
	newWords := func() ([]Word, func()) {
		a.Analyze(&Document{Body: "Mangée mangée 42"})
		return a.NewWords()
	}
	want := []Word{{"mang", "fr", "mangée", "mangee"}, {"mange", "fr", "mangée", "mangee"}}
	newWords() // a commit that failed
	words, stored := newWords()
	if !slices.Equal(words, want) {
		t.Errorf("got %v, want %v", words, want)
	}
	stored()
	if words, _ := newWords(); len(words) > 0 {
		t.Errorf("%v came up again", words)
	}
}

func TestCommitsOverlap(t *testing.T) {
	a := NewAnalyzer("en")
	commit := func(word string) (stored func()) {
		a.Analyze(&Document{Body: word})
		_, stored = a.NewWords()
		return stored
	}
	first, second := commit("oak"), commit("ash")
	commit("elm")
	second()
	first()
	if words, _ := a.NewWords(); len(words) != 1 || words[0].Form != "elm" {
		t.Errorf("got %v, want only the word of the commit that is still open", words)
	}
}

func TestStemsKeepTheirInitial(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range [][]rune{[]rune("aeiouyijnrstldmgbcxáäãçéıöőßșğđ"), []rune("аеиоуыяёйлмнствьђ")} {
		for range 3000 {
			letters := make([]rune, 1+random.IntN(6))
			for i := range letters {
				letters[i] = alphabet[random.IntN(len(alphabet))]
			}
			for _, s := range stemmers {
				for _, w := range s.appendWords(nil, string(letters)) {
					if w.Stem[0] != w.Form[0] && !s.stripsPrefixes() {
						t.Fatalf("%+v", w)
					}
				}
			}
		}
	}
}

func TestLeadingLetters(t *testing.T) {
	for c := range 256 {
		for place := range 8 {
			chunk, want := []byte("aZzAmMbY"), place
			if chunk[place] = byte(c); isASCIILetter(byte(c)) {
				want = 8
			}
			if got := leadingLetters(binary.LittleEndian.Uint64(chunk)); got != want {
				t.Fatalf("%q starts with %d letters, want %d", chunk, got, want)
			}
		}
	}
}

func TestLanguage(t *testing.T) {
	for tag, want := range map[string]string{"en-US": "en", "pt_BR": "pt", "FRA": "fr", "ger": "de", "nb-NO": "no", "fil": "fil", "": "", "und": "", "English": "", "1": ""} {
		if got := Language(tag); got != want {
			t.Errorf("Language(%q) = %q, want %q", tag, got, want)
		}
	}
}

func TestKeywordMatchesInAnyLanguage(t *testing.T) {
	subject := testAnalyzer.Subject(&Document{Title: "Report", Language: "en", Keywords: []Keyword{
		{Name: "horses", Labels: []Label{{"horses", "en"}, {"chevaux", "fr"}, {"Pferde", "de"}}},
	}})
	for text, want := range map[string]bool{"horse": true, "cheval": true, "tag:pferd": true, "title:cheval": false, `"horses chevaux"`: false} {
		if got := subject.Matches(Parse(text)); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestParse(t *testing.T) {
	a, b, c := Text{Words: "a"}, Text{Words: "b"}, Text{Words: "c"}
	for text, want := range map[string]Query{
		"a b OR c":                       And{a, Or{b, c}},
		"a or b":                         And{a, Text{Words: "or"}, b},
		"-(a b) - c":                     And{Not{And{a, b}}, c},
		"--help":                         Text{Words: "--help"},
		`Title: "a b"*`:                  Text{Words: "a b*", Field: InTitle, Exact: true},
		"« a »\u3000b":                   And{Text{Words: " a ", Exact: true}, b},
		"note:a":                         Text{Words: "note:a"},
		"site:WWW.a.org/x":               Site("a.org"),
		"after:2024/3":                   Period{From: time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)},
		"after:2024-13":                  Text{Words: "after:2024-13"},
		strings.Repeat("*", 16) + "a b*": And{Text{Words: strings.Repeat("*", 16) + "a"}, Text{Words: "b "}},
		"!?":                             Or{},
	} {
		if diff := cmp.Diff(want, Parse(text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func highlighter(tb testing.TB, text, body string) (Highlighter, *Subject) {
	subject := testAnalyzer.Subject(&Document{Body: body})
	_, wanted, err := expand(tb.Context(), Parse(text), &subject.words)
	if err != nil {
		tb.Fatal(err)
	}
	return newHighlighter(wanted), subject
}

func TestSnippet(t *testing.T) {
	filler := strings.Repeat("and so on ", 40)
	for _, tt := range []struct{ name, text, body, want string }{
		{"stems and accents", "cafe run", "The\n Café runs.", "The [Café] [runs]."},
		{"a phrase, not its words", `"a b"`, "b a b a", "b [a b] a"},
		{"not what is excluded", "a OR -b", "a b", "[a] b"},
		{"inside a sentence", "索引擎 好", "搜索引擎很好用", "搜[索引擎]很[好]用"},
		{"where most words are", "cat dog", "cat " + filler + "cat or dog " + filler,
			"… so on and so on and so on and so on and so on [cat] or [dog] " + filler[:156] + " …"},
		{"else the start", "cat", filler, filler[:219] + " …"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h, _ := highlighter(t, tt.text, tt.body)
			got := ""
			for _, s := range h.Snippet(tt.body, "en") {
				if s.Hit {
					s.Text = "[" + s.Text + "]"
				}
				got += s.Text
			}
			if got != tt.want {
				t.Errorf("got  %q\nwant %q", got, tt.want)
			}
		})
	}
}

func FuzzAnyText(f *testing.F) {
	f.Add(`title:(a OR "b c"*) -d`, "a b cd")
	f.Add("ｶﾞ \xff İ ŀ", "ｶﾞｲ\u200dﾄﾞ ǅ ﷺ \xff")
	f.Fuzz(func(t *testing.T, text, body string) {
		h, subject := highlighter(t, text, body)
		subject.Matches(Parse(text))
		if got := h.Mark(body, "en", Anywhere).String(); got != body {
			t.Errorf("marking changed %q into %q", body, got)
		}
		if snippet := h.Snippet(body, "en").String(); utf8.ValidString(body) && !utf8.ValidString(snippet) {
			t.Errorf("the snippet %q cuts a character", snippet)
		}
		terms := string(testAnalyzer.Analyze(&Document{Title: text, Body: body}).Text)
		if !utf8.ValidString(terms) || strings.Contains(" "+terms, "  ") || strings.ContainsFunc(terms, func(r rune) bool {
			return r < utf8.RuneSelf && !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789^~#@_+ ", r)
		}) {
			t.Errorf("an index cannot take %q", terms)
		}
	})
}

func BenchmarkAnalyze(b *testing.B) {
	for language, sentence := range map[string]string{
		"en": "The members talked about their plans for the coming year, item %d. ",
		"fr": "Les membres ont évoqué leurs projets pour l'année à venir, point %d. ",
		"ru": "Участники обсудили свои планы на будущий год, пункт %d. ",
		"zh": "成员们讨论了来年的计划，第%d项。",
	} {
		b.Run(language, func(b *testing.B) {
			a, doc := NewAnalyzer(language), Document{Title: sentence}
			for i := 0; len(doc.Body) < 3000; i++ {
				doc.Body += fmt.Sprintf(sentence, i)
			}
			b.SetBytes(int64(len(doc.Body)))
			for b.Loop() {
				a.Analyze(&doc)
			}
		})
	}
}
