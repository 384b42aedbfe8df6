package harvest

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sheaf-feeds/sheaf/feed"
)

func TestScheduleStaysWithinItsBounds(t *testing.T) {
	now := time.Date(2026, 3, 2, 12, 34, 56, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		head := &feed.Head{TTL: rapid.Int().Draw(t, "ttl"), SkipHours: rapid.SliceOfN(rapid.IntRange(0, 23), 0, 23).Draw(t, "skipHours")}
		var dates []time.Time
		for _, age := range rapid.SliceOf(rapid.Int64Range(0, 5e10)).Draw(t, "ages") {
			dates = append(dates, time.Unix(now.Unix()-age, 0))
		}
		var r rhythm
		r.learn(head, dates)
		jitter := rapid.Float64Range(0, 1).Draw(t, "jitter")
		due, _ := r.next(now, jitter)
		if failures := rapid.IntRange(0, 1e6).Draw(t, "failures"); failures > 0 {
			due, _ = r.retry(now, failures, time.Time{}, jitter)
		}
		if wait := due.Sub(now); wait < max(minInterval, r.TTL) || wait > maxInterval && len(head.SkipHours) == 0 || r.skips(due) {
			t.Fatalf("%+v is due after %v", r, wait)
		}
	})
}

func TestJitterSpreadsEvenTheQuietestSources(t *testing.T) {
	now := time.Now()
	quiet := rhythm{Latest: now.AddDate(-5, 0, 0)}
	early, _ := quiet.next(now, 0)
	late, _ := quiet.next(now, 1)
	if late.Sub(early) < time.Hour {
		t.Errorf("they are all due from %v to %v", early, late)
	}
}
