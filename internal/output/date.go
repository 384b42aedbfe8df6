package output

import (
	"time"

	"github.com/sheaf-feeds/sheaf/internal/schema"
)

// AppendDate appends t in UTC, to the second, as RFC 822 or else RFC 3339 spells
// it. Neither has room for a year outside 1 to 9999, which becomes the nearest.
// It takes a third of the time of Time.AppendFormat.
func AppendDate(dst []byte, spelling schema.Type, t time.Time) []byte {
	const first, last, secondsInDay = -62135596800, 253402300799, 24 * 60 * 60
	unix := min(max(t.Unix(), first), last)
	t = time.Unix(unix, 0).UTC()
	year, month, day := t.Date()
	clock := int((unix - first) % secondsInDay)
	if spelling == schema.RFC822Date {
		dst = append(append(dst, t.Weekday().String()[:3]...), ", "...)
		dst = append(append(append(appendTwo(dst, day), ' '), month.String()[:3]...), ' ')
		dst = append(appendTwo(appendTwo(dst, year/100), year%100), ' ')
		return append(appendClock(dst, clock), " GMT"...)
	}
	dst = append(appendTwo(appendTwo(dst, year/100), year%100), '-')
	dst = append(appendTwo(append(appendTwo(dst, int(month)), '-'), day), 'T')
	return append(appendClock(dst, clock), 'Z')
}

func appendClock(dst []byte, seconds int) []byte {
	dst = append(appendTwo(dst, seconds/3600), ':')
	return appendTwo(append(appendTwo(dst, seconds/60%60), ':'), seconds%60)
}

func appendTwo(dst []byte, n int) []byte { return append(dst, '0'+byte(n)/10, '0'+byte(n)%10) }
