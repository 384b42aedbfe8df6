package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// healthLength is how many sources a page of the health report has.
const healthLength = 200

type health struct {
	store.Conditions
	Shown    store.Condition
	Checkups []checkup
	// Following is the address of the next page, if any.
	Following string
}

// A checkup is a source's health as of one moment.
type checkup struct {
	*store.Checkup
	Clock clock
}

// Polled reports whether another fetch is planned.
func (c checkup) Polled() bool { return !c.Disabled && c.Source.DueAt.Before(store.Never()) }

// Pushed reports whether a hub or a cloud has promised to say when the source changes.
func (c checkup) Pushed() bool { return c.Push != nil && c.Push.Live(c.Clock.Now) }

// Relay names the hub or the cloud that is in use, or else the first that the feed names.
func (c checkup) Relay() string {
	relay := cmp.Or(c.Push.Relay, c.Push.Relays[0])
	if relay.Protocol == store.WebSub {
		return "the WebSub hub " + relay.Host()
	}
	return "the rssCloud " + relay.Host()
}

// Due is the time of the next fetch, which is not in the past.
func (c checkup) Due() string {
	if !c.Source.DueAt.After(c.Clock.Now) {
		return "now"
	}
	return c.Clock.Relative(c.Source.DueAt)
}

func healthPage(v *visit) (err error) {
	page, offset := health{Shown: store.Condition(v.value("show"))}, int(min(v.number("offset"), 1<<30))
	if page.Conditions, err = v.user.Conditions(v.ctx); err != nil {
		return err
	}
	checkups, err := v.user.Checkups(v.ctx, page.Shown, offset, healthLength+1)
	if err != nil {
		return err
	}
	if len(checkups) > healthLength {
		checkups, page.Following = checkups[:healthLength], address("/health", "show", string(page.Shown), "offset", strconv.Itoa(offset+healthLength))
	}
	for i := range checkups {
		page.Checkups = append(page.Checkups, checkup{&checkups[i], v.clock})
	}
	return v.page("health", "Feeds and their health", page)
}

// A chart draws entries by week, as bars on a grid of 4 units a week by 20.
type chart struct {
	// Bars is an SVG path.
	Bars         string
	Weeks, Total int
}

func chartOf(c *store.Checkup) chart {
	const height = 20
	drawn, tallest := chart{Weeks: len(c.Weeks)}, slices.Max(c.Weeks[:])
	for week, n := range c.Weeks {
		if drawn.Total += n; n > 0 {
			drawn.Bars += fmt.Sprintf("M%d %dv-%dh3V%[2]dz", 4*week, height, max(n*height/max(tallest, 3), 2))
		}
	}
	return drawn
}
