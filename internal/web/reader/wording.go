package reader

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A clock words times for one visitor, at one moment.
type clock struct{ Now time.Time }

// Midnight is when the visitor's day began.
func (c clock) Midnight() time.Time {
	year, month, day := c.Now.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, c.Now.Location())
}

// Short is for a list: the time today, the day this week, and else the date.
func (c clock) Short(t time.Time) string {
	switch t = t.In(c.Now.Location()); {
	case !t.Before(c.Midnight()) && t.Day() == c.Now.Day():
		return t.Format("15:04")
	case t.Before(c.Now) && !t.Before(c.Midnight().AddDate(0, 0, -6)):
		return t.Format("Mon")
	case t.Year() == c.Now.Year():
		return t.Format("2 Jan")
	}
	return t.Format("2 Jan 2006")
}

// Long is the whole date and time.
func (c clock) Long(t time.Time) string {
	return t.In(c.Now.Location()).Format("2 January 2006, 15:04")
}

// Relative is like "3 hours ago" or "in 20 minutes", and "never" for a zero time.
func (c clock) Relative(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	const day = 24 * time.Hour
	distance := t.Sub(c.Now).Abs()
	for _, unit := range []struct {
		name        string
		least, size time.Duration
	}{{"year", 730 * day, 365 * day}, {"month", 60 * day, 30 * day}, {"day", 2 * day, day}, {"hour", time.Hour, time.Hour}, {"minute", time.Minute, time.Minute}} {
		if distance < unit.least {
			continue
		}
		span := counted(int(distance.Round(unit.size)/unit.size), unit.name, unit.name+"s")
		if t.After(c.Now) {
			return "in " + span
		}
		return span + " ago"
	}
	if t.After(c.Now) {
		return "in a moment"
	}
	return "just now"
}

// grouped writes a count with a comma between thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// counted is like "1 entry" or "1,200 entries".
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return grouped(n) + " " + many
}

// playtime is like "42 min" or "1 h 05 min".
func playtime(seconds int) string {
	minutes := max((seconds+30)/60, 1)
	if minutes < 60 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %02d min", minutes/60, minutes%60)
}

// hostOf returns an address's host as people say it, or else the address.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return cmp.Or(strings.TrimPrefix(u.Hostname(), "www."), address)
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
