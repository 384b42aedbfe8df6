package check

import (
	"fmt"
	"mime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A Value is a type with its facets.
type Value struct {
	Type schema.Type
	*schema.Facets
}

// Is returns the type t with some traits.
func Is(t schema.Type, traits schema.Traits) Value { return Value{t, &schema.Facets{Traits: traits}} }

// Accepts reports whether text is free of errors as a value of the type.
func Accepts(t schema.Type, facets *schema.Facets, text string) bool {
	return !Value{t, facets}.judge(text).isError()
}

// A fault is what is wrong with a value. The zero fault is none.
type fault struct {
	code feed.Code
	// says goes on from the value: "is not a number". It may have a %s for detail.
	says, detail string
	hint         string
	// ofWhole is set if the value is too long or too empty to be worth quoting.
	ofWhole bool
}

func (f fault) isError() bool { return f.code != "" && f.code.Finding("").Severity == feed.Error }

func (f fault) message(subject, text string) string {
	says := strings.Replace(f.says, "%s", f.detail, 1)
	switch {
	case f.ofWhole:
		return subject + " " + says
	case text == "":
		return subject + " is empty"
	case f.code != feed.StraySpace:
		text = trim(text)
	}
	return subject + " is " + quote(text) + ", which " + says
}

// judgeWhole is judge, and also looks inside HTML, which has only warnings to give.
func (v Value) judgeWhole(text string, hasBase bool) fault {
	f := v.judge(text)
	if f.code == "" && v.Type == schema.HTML {
		return judgeHTML([]byte(text), hasBase)
	}
	return f
}

func (v Value) judge(written string) fault {
	text := trim(written)
	if v.Has(schema.Exact) && len(text) < len(written) {
		return fault{code: feed.StraySpace, says: "has space around it"}
	}
	if v.MaxLength > 0 && len(text) > v.MaxLength {
		if n := utf8.RuneCountInString(text); n > v.MaxLength {
			return fault{code: feed.TooLong, says: "has %s", detail: fmt.Sprintf("%d characters; the most allowed is %d", n, v.MaxLength), ofWhole: true}
		}
	}
	if len(v.OneOf) > 0 {
		return v.judgeWord(text)
	}
	if text == "" && v.Has(schema.Filled) {
		return fault{code: feed.Blank, says: "is empty", ofWhole: true}
	}
	switch v.Type {
	case schema.Text:
		if v.Has(schema.Plain) {
			return judgePlain(text)
		}
	case schema.URL:
		return judgeURL(text, v.Traits)
	case schema.Email:
		return judgeEmail(text)
	case schema.Contact:
		return judgeContact(text)
	case schema.Language:
		return judgeLanguage(text)
	case schema.MediaType:
		return judgeMediaType(text)
	case schema.RFC822Date, schema.RFC3339Date, schema.W3CDate:
		return v.judgeDate(text)
	case schema.Integer, schema.Decimal:
		return v.judgeNumber(text)
	case schema.Integers:
		return judgeIntegers(text)
	case schema.Boolean:
		return Value{Facets: &schema.Facets{OneOf: []string{"true", "false"}, Traits: schema.AnyCase}}.judgeWord(text)
	case schema.Duration:
		if !isClock(text, 2) {
			return fault{code: feed.BadValue, says: "is not a duration", hint: "Write the number of seconds, or MM:SS, or HH:MM:SS."}
		}
	case schema.PlayTime:
		if clock, fraction, _ := strings.Cut(text, "."); text != "now" && (!isClock(clock, 1) || fraction != "" && !isDigits(fraction)) {
			return fault{code: feed.BadValue, says: "is not a time in a recording", hint: "Write seconds, such as 42.5, or H:MM:SS."}
		}
	}
	return fault{}
}

func (v Value) judgeWord(text string) fault {
	if slices.Contains(v.OneOf, text) ||
		v.Has(schema.AnyCase) && slices.ContainsFunc(v.OneOf, func(word string) bool { return strings.EqualFold(word, text) }) {
		return fault{}
	}
	return fault{code: feed.BadValue, says: "is not allowed", hint: "Write " + alternatives(v.OneOf) + "."}
}

func (v Value) judgeNumber(text string) fault {
	digits := text
	if text != "" && (text[0] == '-' || text[0] == '+') {
		digits = text[1:]
	}
	if v.Type == schema.Integer && !isDigits(digits) {
		return fault{code: feed.BadNumber, says: "is not a whole number"}
	}
	if whole, fraction, _ := strings.Cut(digits, "."); !isDigits(whole + fraction) {
		return fault{code: feed.BadNumber, says: "is not a number", hint: "Write digits, with a point before any fraction, and no unit."}
	}
	n, _ := strconv.ParseFloat(text, 64) // a number out of range is infinite
	low := v.Min
	if v.Has(schema.Signed) {
		low = -v.Max
	}
	switch {
	case v.Max > 0 && (n < float64(low) || n > float64(v.Max)):
		return fault{code: feed.BadNumber, says: "is out of range", hint: fmt.Sprintf("Write a number from %d to %d.", low, v.Max)}
	case n < float64(low) && !v.Has(schema.Signed):
		return fault{code: feed.BadNumber, says: "is too small", hint: fmt.Sprintf("Write %d or more.", low)}
	}
	return fault{}
}

func judgeIntegers(text string) fault {
	for n := range strings.SplitSeq(text, ",") {
		if text != "" && !isDigits(trim(n)) {
			return fault{code: feed.BadNumber, says: "is not a list of whole numbers", hint: "Write numbers with commas between them."}
		}
	}
	return fault{}
}

// isClock reports whether text is a number, with up to two sixtieths after
// colons, each of so many digits at least.
func isClock(text string, fewest int) bool {
	first, rest, more := strings.Cut(text, ":")
	for range 2 {
		if more {
			var part string
			if part, rest, more = strings.Cut(rest, ":"); len(part) < fewest || len(part) > 2 || !isDigits(part) || len(part) == 2 && part[0] > '5' {
				return false
			}
		}
	}
	return isDigits(first) && !more
}

// judgeLanguage asks for the shape of a tag of BCP 47, and for a language of ISO 639.
func judgeLanguage(text string) fault {
	const longestSubtag = 8
	bad := fault{code: feed.BadLanguage, says: "is not a language code"}
	for subtag := range strings.SplitSeq(text, "-") {
		if subtag == "" || len(subtag) > longestSubtag || !consistsOf(subtag, "") {
			if strings.Contains(text, "_") {
				bad.hint = "Write a hyphen in place of the underscore."
			}
			return bad
		}
	}
	primary, _, more := strings.Cut(strings.ToLower(text), "-")
	if _, err := language.ParseBase(primary); err != nil && (!more || primary != "x" && primary != "i") {
		return bad
	}
	return fault{}
}

func judgeMediaType(text string) fault {
	const marks = "!#$&-^_.+" // RFC 6838, section 4.2
	essence, _, hasParameters := strings.Cut(text, ";")
	kind, subtype, _ := strings.Cut(trim(essence), "/")
	ok := kind != "" && subtype != "" && consistsOf(kind, marks) && consistsOf(subtype, marks)
	if ok && hasParameters {
		_, _, err := mime.ParseMediaType(text)
		ok = err == nil
	}
	if !ok {
		return fault{code: feed.BadMediaType, says: "is not a media type"}
	}
	return fault{}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// consistsOf reports whether s has only ASCII letters, digits and the marks.
func consistsOf(s, marks string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && !isDigit(c) && strings.IndexByte(marks, c) < 0 {
			return false
		}
	}
	return true
}

// trim removes what XML counts as space, which a no-break space is not.
func trim(s string) string {
	for s != "" && input.IsSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && input.IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// quote returns the start of a document's text, fit to stand in a message.
func quote(text string) string {
	const longest = 80
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(text)
}

// alternatives returns "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
