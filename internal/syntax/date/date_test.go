package date_test

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
)

var readable = []struct{ name, in, want string }{
	{"RFC 822", "Tue, 04 Mar 2025 09:00:05 +0100", "2025-03-04T08:00:05Z"},
	{"weekday that puts the month first", "Tue, 03/04/2025 - 09:00", "2025-03-04T09:00:00Z"},
	{"weekday that puts the day first", "Thu, 03/04/2025", "2025-04-03T00:00:00Z"},
	{"RFC 822 in Java's Japanese", "火, 04 3 2025 09:00:00 +0900", "2025-03-04T00:00:00Z"},
	{"RFC 822 in Java's Korean", "화, 04 3월 2025 09:00:00 +0900", "2025-03-04T00:00:00Z"},
	{"American spreadsheet", "3/14/25 9:00", "2025-03-14T09:00:00Z"},
	{"hour alone after a leading month", "March 4, 2025, 9 p.m.", "2025-03-04T21:00:00Z"},
	{"noon", "March 4, 2025, noon", "2025-03-04T12:00:00Z"},
	{"plus decoded to a space", "2025-03-04T09:00:00 01:00", "2025-03-04T08:00:00Z"},
	{"twelve digits", "202503040900", "2025-03-04T09:00:00Z"},
	{".NET's JSON", "/Date(1741078800000)/", "2025-03-04T09:00:00Z"},
	{"full-width digits", "２０２５年３月４日", "2025-03-04T00:00:00Z"},
	{"Arabic", "الثلاثاء، ٤ مارس ٢٠٢٥", "2025-03-04T00:00:00Z"},
	{"Hebrew", "4 במרץ 2025", "2025-03-04T00:00:00Z"},
	{"Serbian", "4. avgust 2025.", "2025-08-04T00:00:00Z"},
	{"named zone", "4 Mar 2025 09:00 EST", "2025-03-04T14:00:00Z"},
	{"half-hour zone", "4 Mar 2025 09:00 IST", "2025-03-04T03:30:00Z"},
	{"unknown zone is UTC", "4 Mar 2025 09:00 XYZT", "2025-03-04T09:00:00Z"},
	{"zone and offset", "4 Mar 2025 09:00:00 GMT+8", "2025-03-04T01:00:00Z"},
	{"offset outranks the name after it", "4 Mar 2025 09:00:00 +0800 CST", "2025-03-04T01:00:00Z"},
	{"plus sign lost in a URL", "4 Mar 2025 09:00:00 0200", "2025-03-04T07:00:00Z"},
	{"typographic minus", "4 Mar 2025 09:00:00 −0500", "2025-03-04T14:00:00Z"},
	{"en dash", "4 Mar 2025 09:00:00 –0500", "2025-03-04T14:00:00Z"},
	{"space after the sign", "4 Mar 2025 09:00:00 - 0500", "2025-03-04T14:00:00Z"},
	{"offset with no clock", "4 Mar 2025 -0500", "2025-03-04T05:00:00Z"},
	{"zone in full", "4 Jul 2025 09:00 Pacific Daylight Time", "2025-07-04T16:00:00Z"},
	{"zone by its city", "4 Jul 2025 09:00 America/New_York", "2025-07-04T13:00:00Z"},
	{"Spanish afternoon", "4 de marzo de 2025 7:45 p. m.", "2025-03-04T19:45:00Z"},
	{"Chinese month in words", "星期二, 04 十一月 2025 09:00:00 +0800", "2025-11-04T01:00:00Z"},
	{"zone in a comment", "4 Mar 2025 09:00 (CET)", "2025-03-04T08:00:00Z"},
	{"JavaScript", "Tue Mar 04 2025 09:00:00 GMT-0300 (Brasilia Standard Time)", "2025-03-04T12:00:00Z"},
	{"Go", "2025-03-04 09:00:00.123 +0000 UTC", "2025-03-04T09:00:00Z"},
	{"asctime", "Tue Mar  4 09:00:00 PST 2025", "2025-03-04T17:00:00Z"},
	{"RFC 850", "Tuesday, 04-Mar-25 09:00:00 GMT", "2025-03-04T09:00:00Z"},
	{"two-digit year", "4 Mar 99 09:00 GMT", "1999-03-04T09:00:00Z"},
	{"wrong weekday", "Fri, 04 Mar 2025", "2025-03-04T00:00:00Z"},
	{"prose", "March 4th, 2025 at 9:15 p.m.", "2025-03-04T21:15:00Z"},
	{"hour alone", "4 March 2025 9 PM", "2025-03-04T21:00:00Z"},
	{"midnight", "Sept 4, 2025 12:10 AM", "2025-09-04T00:10:00Z"},
	{"clock first", "09:00 - 4 Mar 2025", "2025-03-04T09:00:00Z"},
	{"Drupal", "Tue, 03/18/2025 - 09:00", "2025-03-18T09:00:00Z"},
	{"RFC 3339", "2025-03-04T09:00:00.999-05:30", "2025-03-04T14:30:00Z"},
	{"small letters", "2025-03-04t09:00:00z", "2025-03-04T09:00:00Z"},
	{"no seconds, no zone", "2025-03-04T09:00", "2025-03-04T09:00:00Z"},
	{"compact", "20250304T090005Z", "2025-03-04T09:00:05Z"},
	{"all digits", "20250304090005", "2025-03-04T09:00:05Z"},
	{"date with a zone", "2025-03-04+02:00", "2025-03-03T22:00:00Z"},
	{"year and month", "2025-03", "2025-03-01T00:00:00Z"},
	{"named month and year", "March 2025", "2025-03-01T00:00:00Z"},
	{"year", "2025", "2025-01-01T00:00:00Z"},
	{"end of the day", "2025-03-04T24:00:00Z", "2025-03-05T00:00:00Z"},
	{"leap second", "2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"},
	{"Unix seconds", "1741078800", "2025-03-04T09:00:00Z"},
	{"slashes, year first", "2025/3/4 9:00:00", "2025-03-04T09:00:00Z"},
	{"dots put the day first", "04.03.2025 09.30", "2025-03-04T09:30:00Z"},
	{"day that is no month", "18/03/2025", "2025-03-18T00:00:00Z"},
	{"French weekday that looks like March", "mar., 04 févr. 2025 09:00:00 +0100", "2025-02-04T08:00:00Z"},
	{"French prose", "1er juillet 2025 à 9h30", "2025-07-01T09:30:00Z"},
	{"German", "Di, 04 Mär 2025 09:00:00 MEZ", "2025-03-04T08:00:00Z"},
	{"Spanish", "martes, 4 de diciembre de 2025", "2025-12-04T00:00:00Z"},
	{"Russian", "Вт, 04 мая 2025 г. 09:00:00 MSK", "2025-05-04T06:00:00Z"},
	{"Czech July starts with June", "4. července 2025", "2025-07-04T00:00:00Z"},
	{"Hungarian", "2025. szeptember 4. 09:00", "2025-09-04T09:00:00Z"},
	{"Greek", "Τρί, 04 Ιούλ 2025 09:00:00 EEST", "2025-07-04T06:00:00Z"},
	{"Japanese", "2025年3月4日(火) 9時30分", "2025-03-04T09:30:00Z"},
	{"Chinese afternoon", "2025年3月4日 星期二 下午 3:30", "2025-03-04T15:30:00Z"},
	{"Korean afternoon", "2025-03-04 오후 3:30:00", "2025-03-04T15:30:00Z"},
}

func TestReadable(t *testing.T) {
	for _, tt := range readable {
		t.Run(tt.name, func(t *testing.T) {
			got, err := date.Parse(tt.in)
			if err != nil || got.Format(time.RFC3339Nano) != tt.want {
				t.Errorf("Parse(%q) = %v, %v; want %s", tt.in, got, err, tt.want)
			}
		})
	}
}

func TestNothingIsInvented(t *testing.T) {
	for in, want := range map[string]error{
		"": date.ErrUnreadable, "yesterday": date.ErrUnreadable, "3 days ago": date.ErrUnreadable,
		"09:00": date.ErrUnreadable, "4 March": date.ErrUnreadable, "4 March 09:00": date.ErrUnreadable,
		"30 Feb 2025": date.ErrUnreadable, "1900-02-29": date.ErrUnreadable, "0000-00-00 00:00:00": date.ErrUnreadable,
		"4 Foo 2025": date.ErrUnreadable, "4 jui 2025": date.ErrUnreadable, "Spring 2025": date.ErrUnreadable,
		"2025-03-04T25:00:00Z": date.ErrUnreadable, "9999-12-31T23:00:00-05:00": date.ErrUnreadable,
		"Mon, 30 Nov -0001 00:00:00 +0000": date.ErrUnreadable,
		"03/04/2025":                       date.ErrAmbiguous, "25-03-04": date.ErrAmbiguous, "Mon, 03/04/2025": date.ErrAmbiguous,
	} {
		if got, err := date.Parse(in); !errors.Is(err, want) || !got.IsZero() {
			t.Errorf("Parse(%q) = %v, %v; want %v", in, got, err, want)
		}
	}
}

func TestAgreesWithTimeFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarters"))
		want := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "unix"), 0).In(zone)
		text := want.Format(rapid.SampledFrom([]string{time.RFC3339, time.RFC1123Z, time.RubyDate, "January 2, 2006 3:04:05 PM -07:00"}).Draw(t, "layout"))
		if got, err := date.Parse(text); err != nil || !got.Equal(want) {
			t.Fatalf("Parse(%q) = %v, %v", text, got, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, tt := range readable {
		f.Add(tt.in)
	}
	f.Fuzz(func(t *testing.T, in string) {
		got, err := date.Parse(in)
		if err != nil {
			return
		}
		text, err := got.MarshalText()
		if err != nil {
			t.Fatalf("Parse(%q) = %v, which RFC 3339 cannot spell", in, got)
		}
		if again, err := date.Parse(string(text)); err != nil || !again.Equal(got) {
			t.Fatalf("Parse(%q) = %s, which reads back as %v, %v", in, text, again, err)
		}
	})
}
