package check

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// The readers' package date takes every spelling that it can understand. These
// functions take only the one that a specification gives.

const (
	rfc822Hint  = "Write it like Tue, 04 Mar 2025 09:00:00 GMT: English names, and GMT or an offset such as +0100."
	rfc3339Hint = "Write it like 2025-03-04T09:00:00Z or 2025-03-04T10:00:00+01:00."
	w3cHint     = "Write it like 2025-03-04 or 2025-03-04T09:00:00Z. A time needs its zone."
)

// grace covers a date with no zone, and a clock that runs fast.
const grace = 24 * time.Hour

func (v Value) judgeDate(text string) fault {
	var t time.Time
	var f fault
	if v.Type == schema.RFC822Date {
		t, f = judgeRFC822(text)
	} else {
		t, f = judgeW3C(text, v.Type == schema.RFC3339Date)
	}
	const firstYear = 1990
	switch {
	case f.isError(), !v.Has(schema.Past):
	case t.Year() < firstYear:
		return fault{code: feed.ImplausibleDate, says: "is before the web"}
	case time.Until(t) > grace:
		return fault{code: feed.ImplausibleDate, says: "is in the future"}
	}
	return f
}

// A cursor reads a date from left to right. Once it has failed it stays failed.
type cursor struct {
	rest   string
	failed bool
}

// number reads from fewest to most digits.
func (c *cursor) number(fewest, most int) (n int) {
	i := 0
	for ; i < most && i < len(c.rest) && isDigit(c.rest[i]); i++ {
		n = n*10 + int(c.rest[i]-'0')
	}
	c.rest, c.failed = c.rest[i:], c.failed || i < fewest
	return n
}

func (c *cursor) take(b byte) bool {
	ok := c.rest != "" && c.rest[0] == b
	if ok {
		c.rest = c.rest[1:]
	}
	return ok
}

func (c *cursor) need(b byte) { c.failed = !c.take(b) || c.failed }

func (c *cursor) word() string {
	i := 0
	for i < len(c.rest) && isLetter(c.rest[i]) {
		i++
	}
	word := c.rest[:i]
	c.rest = c.rest[i:]
	return word
}

// offset reads a zone's sign, hours and minutes, if a sign comes next.
func (c *cursor) offset(colon bool) (east time.Duration, ok bool) {
	sign := time.Minute
	if c.take('-') {
		sign = -sign
	} else if !c.take('+') {
		return 0, false
	}
	hours := c.number(2, 2)
	if colon {
		c.need(':')
	}
	minutes := c.number(2, 2)
	c.failed = c.failed || hours > 23 || minutes > 59
	return sign * time.Duration(hours*60+minutes), true
}

// moment returns a time in UTC, if the calendar and the clock have it.
func moment(year, month, day, hour, minute, second int) (time.Time, bool) {
	const leapSecond = 60
	t := time.Date(year, time.Month(month), day, hour, minute, min(second, leapSecond-1), 0, time.UTC)
	_, m, d := t.Date()
	return t, int(m) == month && d == day && hour < 24 && minute < 60 && second <= leapSecond
}

// judgeW3C reads the W3C's profile of ISO 8601. RFC 3339 is its whole form.
func judgeW3C(text string, whole bool) (time.Time, fault) {
	c := cursor{rest: text}
	year, month, day := c.number(4, 4), 1, 1
	var hour, minute, second int
	var east time.Duration
	hasDay, hasSeconds := false, false
	if c.take('-') {
		month = c.number(2, 2)
		if hasDay = c.take('-'); hasDay {
			day = c.number(2, 2)
		}
	}
	if hasDay && c.take('T') {
		hour = c.number(2, 2)
		c.need(':')
		minute = c.number(2, 2)
		if hasSeconds = c.take(':'); hasSeconds {
			if second = c.number(2, 2); c.take('.') {
				c.number(1, len(text))
			}
		}
		var hasOffset bool
		if east, hasOffset = c.offset(true); !hasOffset {
			c.need('Z')
		}
	}
	t, exists := moment(year, month, day, hour, minute, second)
	switch malformed := c.failed || c.rest != ""; {
	case whole && (malformed || !hasSeconds):
		return t, fault{code: feed.BadDate, says: "is not an RFC 3339 date and time", hint: rfc3339Hint}
	case malformed:
		return t, fault{code: feed.BadDate, says: "is not a W3C date", hint: w3cHint}
	case !exists:
		return t, noSuchDate
	}
	return t.Add(-east), fault{}
}

var noSuchDate = fault{code: feed.BadDate, says: "does not exist", hint: "Check the month, the day and the time."}

var (
	weekdays = []string{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"}
	months   = []string{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"}
	zones    = []string{"GMT", "UT", "Z", "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT"}
)

// judgeRFC822 reads section 5 of RFC 822, with RSS's four-digit years. What the
// RSS Best Practices Profile advises against is a warning.
func judgeRFC822(text string) (time.Time, fault) {
	plain := withSingleSpaces(text)
	c, odd := cursor{rest: plain}, plain != text
	name := func(word string, names []string) int {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
		c.failed, odd = c.failed || i < 0, odd || i >= 0 && names[i] != word
		return i
	}
	weekday := -1
	if word := c.word(); word != "" {
		weekday = name(word, weekdays)
		odd = c.take(' ') || odd
		c.need(',')
		odd = !c.take(' ') || odd
	}
	day := c.number(1, 2)
	c.need(' ')
	month := name(c.word(), months) + 1
	c.need(' ')
	before := len(c.rest)
	year := c.number(2, 4)
	switch before - len(c.rest) {
	case 2: // RFC 2822, section 4.3
		if year, odd = year+1900, true; year < 1950 {
			year += 100
		}
	case 3:
		c.failed = true
	}
	c.need(' ')
	hour, second := c.number(2, 2), 0
	colon := func() bool { // as between any two tokens, space may stand around it
		after, ok := strings.CutPrefix(strings.TrimPrefix(c.rest, " "), ":")
		if ok {
			after = strings.TrimPrefix(after, " ")
			c.rest, odd = after, odd || len(c.rest)-len(after) > 1
		}
		return ok
	}
	c.failed = !colon() || c.failed
	minute := c.number(2, 2)
	if colon() {
		second = c.number(2, 2)
	}
	c.need(' ')
	east, hasOffset := c.offset(false)
	if !hasOffset {
		if zone := c.word(); len(zone) == 1 && zone != "Z" && zone[0]|0x20 != 'j' { // a military zone
			odd = true
		} else {
			name(zone, zones)
		}
	}

	t, exists := moment(year, month, day, hour, minute, second)
	switch {
	case c.failed || c.rest != "":
		return t, fault{code: feed.BadDate, says: "is not an RFC 822 date", hint: rfc822Hint}
	case !exists:
		return t, noSuchDate
	case weekday >= 0 && weekday != int(t.Weekday()):
		return t, fault{code: feed.WrongWeekday, says: "names the wrong day: %s", detail: strconv.Itoa(day) + t.Format(" January 2006 is a Monday")}
	case odd:
		return t.Add(-east), fault{code: feed.PoorlySupported, says: "is a form of date that many readers cannot read", hint: rfc822Hint}
	}
	return t.Add(-east), fault{}
}

// withSingleSpaces returns text with one space for each run of space and comments.
func withSingleSpaces(text string) string {
	if !strings.ContainsAny(text, "(\t\n\r") && !strings.Contains(text, "  ") {
		return text
	}
	return strings.Join(strings.Fields(withoutComments(text)), " ")
}

// withoutComments replaces each of RFC 822's comments, which nest, with a space.
// If one is not closed it returns text as it is.
func withoutComments(text string) string {
	var out strings.Builder
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(':
			depth++
		case depth == 0:
			out.WriteByte(c)
		case c == '\\':
			i++
		case c == ')':
			if depth--; depth == 0 {
				out.WriteByte(' ')
			}
		}
	}
	if depth > 0 {
		return text
	}
	return out.String()
}
