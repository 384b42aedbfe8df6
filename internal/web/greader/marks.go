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
	return c.together(func(c *call) error { return c.retag(ids) })
}

func (c *call) retag(ids []int64) error {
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
	_, err := c.user.Mark(c.ctx, ids, marks...)
	return err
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

func (n *unreadCount) add(other unreadCount) {
	n.Count, n.Newest = n.Count+other.Count, max(n.Newest, other.Newest)
}

type unreadCounts struct {
	Max    int           `json:"max"`
	Counts []unreadCount `json:"unreadcounts"`
}

// countUnread counts in the reading list, and in each label and feed.
func countUnread(c *call) error {
	backlogs, err := c.user.Backlogs(c.ctx)
	if err != nil {
		return err
	}
	labels, err := c.folderLabels()
	if err != nil {
		return err
	}
	counts, position := append(make([]unreadCount, 0, 1+len(labels)+len(backlogs)), unreadCount{ID: readingList}), map[int64]int{}
	for _, b := range backlogs {
		if label, ok := labels[b.FolderID]; ok && position[b.FolderID] == 0 {
			position[b.FolderID], counts = len(counts), append(counts, unreadCount{ID: label.ID})
		}
		feed := unreadCount{feedStream(b.SubscriptionID), b.Unread, max(b.ArrivedAt.UnixMicro(), 0)}
		if counts[0].add(feed); position[b.FolderID] != 0 {
			counts[position[b.FolderID]].add(feed)
		}
		counts = append(counts, feed)
	}
	return c.reply(unreadCounts{counts[0].Count, counts})
}
