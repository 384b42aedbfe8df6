package date

import "time"

// calendar decides which number is which.
func (p *parts) calendar() (year number, month, day int, err error) {
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	partial := a.digits == 4 && !p.skipped && !p.hasClock
	switch {
	case p.count == 3 && (p.month == 0 || p.leading):
		if a.digits == 4 {
			return a, b.value, c.value, nil
		}
		month, day, err = p.monthAndDay(a.value, b.value, c)
		return c, month, day, err
	case p.count == 2 && p.month != 0 && a.digits == 4:
		return a, int(p.month), b.value, nil
	case p.count == 2 && p.month != 0:
		return b, int(p.month), a.value, nil
	case p.count == 2 && partial && b.digits <= 2:
		return a, b.value, 1, nil
	case p.count == 1 && partial:
		return a, max(int(p.month), 1), 1, nil
	}
	return a, 0, 0, ErrUnreadable
}

// monthAndDay orders the two numbers that precede a year.
func (p *parts) monthAndDay(a, b int, year number) (month, day int, err error) {
	fits := func(month, day int) bool {
		return abbreviates(p.weekday, time.Date(year.value, time.Month(month), day, 0, 0, 0, 0, time.UTC).Weekday().String())
	}
	// Dots put the day first, and so does RFC 822's form with the month as a number.
	dayFirst := p.joiner == '.' || p.joiner == ' ' && p.skipped
	switch {
	case b > 12 && a <= 12:
		return a, b, nil
	case year.digits != 4 && !dayFirst: // the year could be first
	case a > 12, a == b, dayFirst, fits(b, a) && !fits(a, b):
		return b, a, nil
	case fits(a, b) && !fits(b, a):
		return a, b, nil
	}
	return 0, 0, ErrAmbiguous
}

func (p *parts) instant() (time.Time, error) {
	if p.unix != 0 {
		return time.Unix(p.unix, 0).UTC(), nil
	}
	year, month, day, err := p.calendar()
	if err != nil {
		return time.Time{}, err
	}
	switch {
	case year.digits == 2 && year.value < 50: // RFC 2822, section 4.3
		year.value += 2000
	case year.digits == 2:
		year.value += 1900
	case year.digits != 4, year.value <= 1: // "-0001" and "0001" are how programs print no date
		return time.Time{}, ErrUnreadable
	}
	hour := p.hour
	if p.meridiem == pm && hour < 12 && p.hasClock {
		hour += 12
	} else if p.meridiem == am && hour == 12 {
		hour = 0
	}
	if month < 1 || month > 12 || day < 1 || day > daysIn(year.value, month) ||
		hour > 24 || hour == 24 && p.minute+p.second > 0 || p.minute > 59 || p.second > 60 {
		return time.Time{}, ErrUnreadable
	}
	// time has no leap seconds.
	t := time.Date(year.value, time.Month(month), day, hour, p.minute, min(p.second, 59)-p.offset, 0, time.UTC)
	if p.zone != nil && !p.hasOffset {
		t = time.Date(year.value, time.Month(month), day, hour, p.minute, min(p.second, 59), 0, p.zone).UTC()
	}
	if year.value == 9999 && t.Year() > 9999 {
		return time.Time{}, ErrUnreadable
	}
	return t, nil
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}
