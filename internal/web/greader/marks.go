package greader

import (
	"context"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

const maxChanges = 100

// editTags removes the states and labels r, and adds those in a. Unknown states,
// such as broadcast, are passed over.
func editTags(c *call) error {
	ids, err := c.itemIDs()
	if err != nil {
		return err
	}
	var marks []store.Mark
	for _, change := range []struct {
		streams []string
		marks   map[string]store.Mark
		tag     func(context.Context, []int64, string) error
	}{
		// Apps remove kept-unread as they add read; alone, that says nothing.
		{c.form["r"], map[string]store.Mark{read: store.MarkUnread, starred: store.Unstar}, c.user.RemoveTag},
		{c.form["a"], map[string]store.Mark{read: store.MarkRead, keptUnread: store.MarkUnread, starred: store.Star}, c.user.AddTag},
	} {
		if len(change.streams) > maxChanges {
			return fault.Invalid.Errorf("at most %d states and labels can be changed at once", maxChanges)
		}
		for _, stream := range change.streams {
			if mark, ok := change.marks[canonical(stream)]; ok {
				marks = append(marks, mark)
			} else if name := labelOf(stream); name != "" {
				if err := change.tag(c.ctx, ids, name); err != nil {
					return err
				}
			}
		}
	}
	_, err = c.user.Mark(c.ctx, ids, marks...)
	return c.done(err)
}

// markAllRead spares what arrived after ts.
func markAllRead(c *call) error {
	stream := c.form.Get("s")
	if stream == "" {
		return fault.Invalid.Errorf("the stream s is missing")
	}
	filter, err := c.filter(stream)
	if err != nil {
		return err
	}
	if ts := c.number("ts"); ts > 0 {
		filter.CreatedBefore = justAfter(ts)
	}
	_, err = c.user.MarkAll(c.ctx, filter, store.MarkRead)
	return c.done(err)
}

// justAfter reads microseconds, or the milliseconds or seconds that some apps
// send. For any year from 1974 to 5000 their sizes tell them apart.
func justAfter(ts int64) time.Time {
	switch {
	case ts < 1e11:
		return site.UnixTime(ts + 1)
	case ts < 1e14:
		return time.UnixMilli(ts + 1)
	}
	return time.UnixMilli(ts/1000 + 1)
}

type unreadCount struct {
	ID     string `json:"id"`
	Count  int    `json:"count"`
	Newest int64  `json:"newestItemTimestampUsec,string"`
}

type unreadCounts struct {
	Max    int           `json:"max"`
	Counts []unreadCount `json:"unreadcounts"`
}

// countUnread counts in the reading list, and in each label and feed.
func countUnread(c *call) error {
	subs, err := c.user.Subscriptions(c.ctx, store.Scope{})
	if err != nil {
		return err
	}
	arrivals, err := c.user.NewestArrivals(c.ctx)
	if err != nil {
		return err
	}
	counts, position := []unreadCount{{ID: readingList}}, map[string]int{readingList: 0}
	for i := range subs {
		sub := &subs[i]
		for _, stream := range []string{readingList, labelPrefix + sub.Folder.Title, feedStream(sub.ID)} {
			if _, seen := position[stream]; !seen {
				position[stream], counts = len(counts), append(counts, unreadCount{ID: stream})
			}
			n := &counts[position[stream]]
			n.Count, n.Newest = n.Count+sub.Unread, max(n.Newest, arrivals[sub.ID].UnixMicro())
		}
	}
	return c.reply(unreadCounts{counts[0].Count, counts})
}
