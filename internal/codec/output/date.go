package output

import (
	"time"

	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// AppendDate appends t in UTC, to the second, as RFC 822 or else RFC 3339 spells
// it. Neither has room for a year outside 1 to 9999, which becomes the nearest.
// It takes a third of the time of Time.AppendFormat.
func AppendDate(dst []byte, spelling schema.Type, t time.Time) []byte {
	const first, last, secondsInDay = -62135596800, 253402300799, 24 * 60 * 60
	unix := min(max(t.Unix(), first), last)
	year, month, day := time.Unix(unix, 0).UTC().Date()
	days, clock := uint64(unix-first)/secondsInDay, uint32(uint64(unix-first)%secondsInDay)
	if spelling == schema.RFC822Date {
		dst = append(dst, "Mon, 01 Jan 0001 00:00:00 GMT"...)
		b := dst[len(dst)-29:]
		copy(b[:3], "MonTueWedThuFriSatSun"[days%7*3:][:3])
		copy(b[8:11], month.String()[:3])
		putTwo(b[5:], uint32(day))
		putYear(b[12:], uint32(year))
		putClock(b[17:], clock)
		return dst
	}
	dst = append(dst, "0001-01-01T00:00:00Z"...)
	b := dst[len(dst)-20:]
	putYear(b, uint32(year))
	putTwo(b[5:], uint32(month))
	putTwo(b[8:], uint32(day))
	putClock(b[11:], clock)
	return dst
}

func putYear(b []byte, year uint32) {
	putTwo(b, year/100)
	putTwo(b[2:], year%100)
}

func putClock(b []byte, seconds uint32) {
	putTwo(b, seconds/3600)
	putTwo(b[3:], seconds/60%60)
	putTwo(b[6:], seconds%60)
}

func putTwo(b []byte, n uint32) { b[0], b[1] = byte('0'+n/10), byte('0'+n%10) }
