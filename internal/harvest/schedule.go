package harvest

import (
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

// A source on the web is polled within these bounds.
const (
	minInterval = 30 * time.Minute
	maxInterval = 24 * time.Hour
)

const (
	// pollsPerGap is how many times a source is polled in its usual time between entries.
	pollsPerGap = 4
	// recentEntries is how many of the latest dates tell that time.
	recentEntries = 10
	// jitterShare is the most by which an interval is stretched, so that
	// sources that were added together drift apart.
	jitterShare = 0.1
	// promptRetries is how many failures in a row are retried as soon as Retry-After allows.
	promptRetries = 2
)

// A rhythm is all that the schedule knows of a source.
type rhythm struct {
	// Latest is the date of its newest entry, and Gap the usual time between its recent ones.
	Latest time.Time     `json:"latest,omitzero"`
	Gap    time.Duration `json:"gap,omitzero"`
	// Every, if set, is the interval for a source whose dates tell nothing: a
	// sitemap, a catalogue or a list.
	Every time.Duration `json:"every,omitzero"`
	// TTL is the wait that the document asks for, and Fresh the one that its server does.
	TTL       time.Duration `json:"ttl,omitzero"`
	Fresh     time.Duration `json:"fresh,omitzero"`
	SkipHours []int         `json:"skip_hours,omitempty"`
	SkipDays  []string      `json:"skip_days,omitempty"`
}

// learn takes in a document's head and the dates of the source's entries.
func (r *rhythm) learn(head *feed.Head, dates []time.Time) {
	*r = rhythm{
		Fresh:     r.Fresh,
		TTL:       time.Duration(min(max(head.TTL, 0), int(maxInterval.Minutes()))) * time.Minute,
		SkipHours: head.SkipHours,
		SkipDays:  head.SkipDays,
	}
	if head.Schedule != nil {
		r.TTL = max(r.TTL, head.Schedule.Interval())
	}
	if head.Expired {
		r.TTL = maxInterval
	}
	slices.SortFunc(dates, func(a, b time.Time) int { return b.Compare(a) })
	dates = slices.CompactFunc(dates, time.Time.Equal)
	dates = dates[:min(len(dates), recentEntries)]
	if len(dates) > 0 {
		r.Latest = dates[0]
	}
	if gaps := len(dates) - 1; gaps > 0 {
		// The median, which one stray date does not move.
		between := make([]time.Duration, gaps)
		for i := range between {
			between[i] = dates[i].Sub(dates[i+1])
		}
		slices.Sort(between)
		r.Gap = between[gaps/2]
	}
}

// next returns when to poll after a success, and why then. Jitter is from 0 to 1.
func (r rhythm) next(now time.Time, jitter float64) (time.Time, string) {
	if r.Every > 0 {
		return r.after(now, r.Every, "that is how often a source of its kind is read", jitter)
	}
	if r.Latest.IsZero() {
		return r.after(now, maxInterval/pollsPerGap, "it has no entries yet", jitter)
	}
	if silence := now.Sub(r.Latest); silence > 2*r.Gap {
		return r.after(now, silence/2/pollsPerGap, "it has had nothing new for a while", jitter)
	}
	return r.after(now, r.Gap/pollsPerGap, "that suits how often it publishes", jitter)
}

// retry returns when to poll after some failures in a row, and why then.
// NotBefore is from Retry-After, or zero.
func (r rhythm) retry(now time.Time, failures int, notBefore time.Time, jitter float64) (time.Time, string) {
	const doublings = 6 // enough to reach maxInterval
	due, reason := r.after(now, minInterval<<min(failures-1, doublings), "it is failing, and each retry waits longer", jitter)
	if notBefore.After(due) || notBefore.After(now) && failures <= promptRetries {
		return notBefore, "its server asked for a pause until then"
	}
	return due, reason
}

// after waits for an interval, or for as long as the publisher asks.
func (r rhythm) after(now time.Time, interval time.Duration, reason string, jitter float64) (time.Time, string) {
	// At the upper bound there must still be room for jitter.
	interval = min(max(interval, minInterval), maxInterval*9/10)
	if r.TTL > interval {
		interval, reason = r.TTL, "the feed asks not to be fetched sooner"
	}
	if r.Fresh > interval {
		interval, reason = r.Fresh, "its server says that it stays current until then"
	}
	due := now.Add(min(interval+time.Duration(float64(interval)*jitterShare*jitter), maxInterval))
	if !r.skips(due) {
		return due, reason
	}
	const week = 7 * 24
	for hours := time.Duration(1); hours <= week; hours++ {
		if hour := due.Truncate(time.Hour).Add(hours * time.Hour); !r.skips(hour) {
			return hour.Add(time.Duration(jitter * float64(10*time.Minute))), "the feed asks not to be fetched in the hours before"
		}
	}
	return due, reason // a feed that skips every hour cannot mean it
}

func (r rhythm) skips(t time.Time) bool {
	t = t.UTC()
	return slices.Contains(r.SkipHours, t.Hour()) || slices.Contains(r.SkipDays, t.Weekday().String())
}
