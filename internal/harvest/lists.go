package harvest

import (
	"errors"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/format/ocs"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// isList is false of changes.xml, which lists whoever has just pinged.
func isList(format feed.Format) bool { return format == feed.OPML || format == feed.OCS }

// readList records the feeds that a live list names. One that is cut off is not
// believed, or the feeds that it lacks would be added again with the next.
func (p *poll) readList(document events, s *survey) error {
	if s.partial != nil {
		return errors.New("the list is cut off or damaged, so it is not followed until it is whole")
	}
	var feeds []store.ListedFeed
	editions := ocs.Choice{}
	for e := range entriesOf(document) {
		u, err := fetch.ParseURL(fetch.Complete(e.Feed))
		if err != nil || len(e.Feed) > maxLine || s.head.Format == feed.OCS && !editions.Takes(e) {
			continue
		}
		u.User, u.Host = nil, fetch.Host(u)
		listed := store.ListedFeed{URL: u.String()}
		if len(e.Categories) > 0 && s.head.Format == feed.OPML {
			listed.Folder = e.Categories[0].Term
		}
		// One past the limit is enough to report it.
		if feeds = append(feeds, listed); len(feeds) > store.MaxListedFeeds {
			break
		}
	}
	if len(feeds) == 0 {
		return errors.New("the list names no feed")
	}
	p.memo.Rhythm.Every = day / 4
	p.outcome.Description = describe(p.lease.Origin, s.head)
	if err := p.store.SaveList(p.ctx, p.lease.ID, feeds); err != nil {
		return err
	}
	return p.followList()
}

// followList runs after every good poll, since a new subscriber of an unchanged
// list must get its feeds too.
func (p *poll) followList() error {
	err := p.store.FollowList(p.ctx, p.lease.Source)
	if errors.Is(err, store.ErrListTooLong) {
		return notice{err}
	}
	return err
}
