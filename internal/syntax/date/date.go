// Package date reads dates in the spellings, zones and languages of real feeds.
package date

import (
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The reasons why a text is no date.
var (
	ErrUnreadable = errors.New("not a date")
	ErrAmbiguous  = errors.New("the day and the month could be either way round")
)

// maxLength is several times that of the wordiest real date.
const maxLength = 200

// Parse returns the instant that s names, in UTC and to the whole second.
// A partial date is its earliest instant, and one without a zone is in UTC.
// A weekday is not checked, since it is wrong more often than the day is; it only
// settles the order of 03/04/2025.
func Parse(s string) (time.Time, error) {
	s = strings.TrimSpace(s)
	// Most dates are RFC 3339 to the letter, which time reads in a third of the time.
	if len(s) >= len("2006-01-02T15:04:05Z") && s[10] == 'T' && s[13] == ':' && (s[0] == '1' || s[0] == '2') {
		if t, err := time.ParseInLocation(time.RFC3339, s, time.UTC); err == nil {
			return time.Unix(t.Unix(), 0).UTC(), nil
		}
	}
	var p parts
	if len(s) > maxLength || !p.scan(strings.TrimSuffix(strings.TrimPrefix(s, "/Date("), ")/")) { // as .NET wraps Unix time
		return time.Time{}, ErrUnreadable
	}
	return p.instant()
}

// plainDigit returns the ASCII for a full-width, Arabic or Persian digit.
func plainDigit(r rune) rune {
	for _, zero := range [...]rune{'０', '٠', '۰'} {
		if zero <= r && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}

// parts collects what a text says, in whatever order.
type parts struct {
	numbers [3]number
	count   int
	month   time.Month // if given by name
	// leading is set while the month's name came before any number: it may yet
	// prove to be a weekday, as "mar" is in French.
	leading bool
	joiner  byte   // what follows the first number
	skipped bool   // a word was not understood
	weekday string // if given in English

	hasClock, hasOffset  bool
	hour, minute, second int
	meridiem             meridiem
	offset               int // seconds east of UTC
	zone                 *time.Location
	unix                 int64
}

type number struct{ value, digits int }

func (p *parts) complete() bool { return p.count == 3 || p.count == 2 && p.month != 0 }

func (p *parts) scan(s string) bool {
	afterClock := false // a "-" here is a sign, not a separator
	for ok := true; s != ""; {
		switch c := s[0]; {
		case isDigit(c):
			had := p.hasClock
			s, ok = p.scanNumber(s)
			afterClock = p.hasClock && !had
		case (c == '+' || c == '-' && afterClock) && len(s) > 1 && isDigit(s[1]):
			s, ok = p.scanOffset(s)
			afterClock = false
		case c == '-' && afterClock && startsOffset(strings.TrimPrefix(s[1:], " ")),
			c == '-' && !p.hasClock && p.complete() && startsOffset(s[1:]):
			s, ok = p.scanOffset("-" + strings.TrimPrefix(s[1:], " "))
			afterClock = false
		case c == '(':
			var comment string
			comment, s, _ = strings.Cut(s[1:], ")")
			if east, known := zoneOffset(comment); known && !p.hasOffset {
				p.offset = east
			}
		case c < utf8.RuneSelf && !isLetter(c):
			if p.count == 1 && p.joiner == 0 {
				p.joiner = c
			}
			s = s[1:]
		case strings.HasPrefix(s, "−"), strings.HasPrefix(s, "–"):
			s = "-" + s[len("−"):]
		case c >= utf8.RuneSelf && isDigit(strings.Map(plainDigit, s[:min(len(s), utf8.UTFMax)])[0]):
			s = strings.Map(plainDigit, s)
		default:
			var word string
			if word, s = cutWord(s); p.hasClock && !p.hasOffset && len(word) > len("GMT") {
				word, s = p.cutLongZone(word, s)
			}
			ok = word == "" || p.takeWord(word)
		}
		if !ok {
			return false
		}
	}
	return true
}

// startsOffset reports whether s starts with four digits that are no year, nor an
// afternoon's time.
func startsOffset(s string) bool {
	n, _ := cutNumber(s)
	return n.digits == 4 && n.value <= 1200
}

// cutLongZone reads a zone of several words, of which word is the first: it
// shortens "Eastern Standard Time", and looks up "Europe/Paris".
func (p *parts) cutLongZone(word, s string) (short, rest string) {
	if strings.HasPrefix(s, "/") {
		end := strings.IndexAny(s+" ", " ,])")
		p.zone, _ = time.LoadLocation(word + s[:end]) // an unknown zone is UTC
		return "", s[end:]
	}
	if word == "Eastern" || word == "Central" || word == "Mountain" || word == "Pacific" {
		for _, season := range [...]string{" Standard Time", " Daylight Time"} {
			if rest, ok := strings.CutPrefix(s, season); ok && p.offset == 0 {
				return word[:1] + season[1:2] + "T", rest
			}
		}
	}
	return word, s
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// cutWord splits off the letters at the start of s, or else one other character.
func cutWord(s string) (word, rest string) {
	for i, r := range s {
		if r < utf8.RuneSelf && isLetter(byte(r)) || r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)) {
			continue
		}
		if i == 0 {
			_, size := utf8.DecodeRuneInString(s)
			return "", s[size:]
		}
		// "p.m." is one word.
		if i == 1 && len(s) >= 3 && s[1] == '.' && s[2]|0x20 == 'm' {
			return s[:3], s[3:]
		}
		if i == 1 && strings.HasPrefix(s[1:], ". m.") { // as Spanish has it
			return s[:1] + "m", s[len("p. m."):]
		}
		return s[:i], s[i:]
	}
	return s, ""
}

func cutNumber(s string) (n number, rest string) {
	const maxDigits = 9 // fits any int
	for n.digits < len(s) && isDigit(s[n.digits]) {
		if n.digits < maxDigits {
			n.value = n.value*10 + int(s[n.digits]-'0')
		}
		n.digits++
	}
	return n, s[n.digits:]
}

func (p *parts) scanNumber(s string) (rest string, ok bool) {
	n, rest := cutNumber(s)
	if n.digits <= 2 && !p.hasClock && rest != "" {
		if minutes, ok := cutClockMark(rest, p.complete()); ok {
			return p.scanClock(n.value, minutes)
		}
	}
	first := p.count == 0 && p.month == 0
	switch {
	case first && !p.skipped && rest == "" && (n.digits == 10 || n.digits == 13): // Unix seconds or milliseconds
		for _, c := range s[:10] {
			p.unix = p.unix*10 + int64(c-'0')
		}
		return "", s[0] == '1' // 2001 to 2033; "2003123110" is more likely a date and an hour
	case first && (n.digits == 8 || n.digits == 12 || n.digits == 14): // 20031231, 20031231101455
		for i, part := range [...]string{s[:4], s[4:6], s[6:8]} {
			p.numbers[i], _ = cutNumber(part)
		}
		p.count = 3
		return s[8:], true
	case p.count == 3 && !p.hasClock && (n.digits == 4 || n.digits == 6): // 1014, 101455
		if n.digits == 6 {
			p.second, n.value = n.value%100, n.value/100
		}
		p.hasClock, p.hour, p.minute = true, n.value/100, n.value%100
		return rest, true
	case p.complete() && p.hasClock && !p.hasOffset && s[0] == '0' && (n.digits == 4 || n.digits == 2 && strings.HasPrefix(rest, ":")): // the "+" was lost
		return p.scanOffset("+" + s)
	case p.complete() && (!p.leading || p.numbers[1].digits == 4) && !p.hasClock && n.digits <= 2: // "5 PM"
		p.hasClock, p.hour = true, n.value
		return rest, true
	case p.count == len(p.numbers) || n.digits > 4:
		return rest, false
	}
	p.numbers[p.count] = n
	p.count++
	return rest, true
}

// cutClockMark removes the mark that separates hours, minutes and seconds.
func cutClockMark(s string, dateIsComplete bool) (rest string, ok bool) {
	if s == "" {
		return "", false
	}
	if s[0] == ':' || dateIsComplete && (s[0] == '.' || s[0] == 'h') {
		return s[1:], len(s) > 1 && isDigit(s[1])
	}
	if r, size := utf8.DecodeRuneInString(s); r >= utf8.RuneSelf && strings.ContainsRune("：時时시分분", r) {
		rest = strings.TrimLeft(s[size:], " ")
		return rest, rest != "" && isDigit(rest[0])
	}
	return "", false
}

func (p *parts) scanClock(hour int, s string) (rest string, ok bool) {
	minute, s := cutNumber(s)
	var second number
	if after, ok := cutClockMark(s, true); ok {
		second, s = cutNumber(after)
		if len(s) > 1 && (s[0] == '.' || s[0] == ',' || s[0] == ':') && isDigit(s[1]) {
			_, s = cutNumber(s[1:])
		}
	}
	p.hasClock, p.hour, p.minute, p.second = true, hour, minute.value, second.value
	return s, minute.digits <= 2 && second.digits <= 2
}

// scanOffset reads +2, +02, +200, +0200 or +02:00.
func (p *parts) scanOffset(s string) (rest string, ok bool) {
	hours, rest := cutNumber(s[1:])
	var minutes number
	if hours.digits > 2 {
		hours.value, minutes.value = hours.value/100, hours.value%100
	} else if len(rest) > 1 && rest[0] == ':' {
		minutes, rest = cutNumber(rest[1:])
	}
	p.hasOffset, p.offset = true, hours.value*3600+minutes.value*60
	if s[0] == '-' {
		p.offset = -p.offset
	}
	return rest, hours.value < 24 && minutes.value < 60
}

func (p *parts) takeWord(word string) bool {
	if word == "T" && !p.hasClock {
		return true
	}
	if p.hasClock || p.complete() {
		if east, ok := zoneOffset(word); ok && (p.hasClock || word != "at") {
			if !p.hasOffset {
				p.offset = east
			}
			return true
		}
	}
	if p.count == 0 && isEnglishWeekday(word) {
		p.skipped, p.weekday = true, word
		return true
	}
	if month := englishMonth(word); month != 0 {
		return p.takeMonth(month)
	}
	word = strings.ToLower(word)
	if m := meridiemOf(word); m != 0 {
		p.meridiem = m
		return true
	}
	if word == "noon" && !p.hasClock {
		p.hasClock, p.hour = true, 12
		return true
	}
	if p.count > 0 && isFiller(word) {
		return true
	}
	if month := foreignMonth(word); month != 0 && (p.count < 2 || !p.complete()) {
		return p.takeMonth(month)
	}
	// An unknown word may be a weekday before or after the date, or a zone,
	// which RFC 2822 then takes as UTC. Inside the date it hides a part.
	p.skipped = true
	return p.count == 0 || p.complete()
}

func (p *parts) takeMonth(month time.Month) bool {
	if p.month != 0 && !p.leading {
		return false
	}
	p.month, p.leading = month, p.count == 0
	return true
}
