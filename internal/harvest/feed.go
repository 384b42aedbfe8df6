package harvest

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// IsFeed reports whether a format is a version of RSS, Atom or JSON Feed.
func IsFeed(format feed.Format) bool {
	family, _, _ := strings.Cut(string(format), "-")
	return family == "rss" || family == "atom" || family == "jsonfeed"
}

// readFeed stores a feed's current document. It returns s.partial if nothing else fails.
func (p *poll) readFeed(got *download, document events, s *survey) error {
	known, err := p.known(s)
	if err != nil {
		return err
	}
	c := compare(s, known, p.store.Now())
	if err := p.write(document, s, c.writes, false); err != nil {
		return err
	}
	p.update.Listed, p.update.Unlisted, p.update.Withdrawn = c.listed, c.unlisted, c.withdrawn
	p.found = slices.Contains(slices.Collect(maps.Values(c.writes)), 0)
	p.startArchive(got.base, document, s, c)
	p.memo.Rhythm.learn(s.head, c.dates)
	if s.partial == nil || p.lease.Format == "" && len(s.keys) > 0 {
		p.outcome.Description = describe(p.lease.Origin, s.head)
		if IsFeed(s.head.Format) {
			p.outcome.Description.Relays = relaysOf(p.lease.Origin, got.base, got.header, s.head)
		}
	}
	return s.partial
}

// known returns the stored entries that a document could bear on, and notes in s
// the edits of those that it has a tombstone for, or may have a later version of.
func (p *poll) known(s *survey) ([]store.Known, error) {
	if s.head.Complete {
		return p.store.AllKnown(p.ctx, p.lease.ID)
	}
	keys := s.keys
	for id := range s.deleted {
		keys = append(keys, identity.Keys{ID: id})
	}
	known, err := p.store.Known(p.ctx, p.lease.ID, keys)
	var dated []int64
	for _, k := range known {
		if _, ok := s.deleted[k.Keys.ID]; (ok || s.older) && !k.Withdrawn {
			dated = append(dated, k.ID)
		}
	}
	if err == nil && len(dated) > 0 {
		s.storedEdits, err = p.store.LastDates(p.ctx, dated)
	}
	return known, err
}

// write reads a document again, as far as needed, and prepares the entries that
// writes names. Backlog is as in [store.Draft].
func (p *poll) write(document events, s *survey, writes map[int]int64, backlog bool) error {
	left, position := len(writes), -1
	if left == 0 {
		return nil
	}
	preparer := NewPreparer(p.store, s.head)
	for event, err := range document {
		if err != nil {
			return err
		}
		entry, ok := event.(*feed.Entry)
		if !ok {
			continue
		}
		position++
		replaces, ok := writes[position]
		if !ok {
			continue
		}
		draft := preparer.Draft(entry, s.keys[position])
		draft.Replaces, draft.Backlog, draft.Unlisted = replaces, backlog, p.unlisted
		p.wantFullText(entry, s.keys[position], backlog)
		if err := p.add(draft); err != nil {
			return err
		}
		if left--; left == 0 {
			break
		}
	}
	return nil
}

// maxLinks is how many of a head's links, and of its authors, are kept.
const maxLinks = 20

func describe(origin store.Origin, head *feed.Head) *store.Description {
	d := &store.Description{
		Profile: store.Profile{
			Format:      head.Format,
			Title:       line(head.Title),
			SiteURL:     safeURL(head.Link),
			Language:    line(head.Language),
			Description: page.Excerpt(page.Text(head.Description), maxLine),
		},
		About: feed.Head{
			Self:      safeURL(head.Self),
			Copyright: line(head.Copyright),
			Authors:   head.Authors[:min(len(head.Authors), maxLinks)],
			Links:     head.Links[:min(len(head.Links), maxLinks)],
			Cloud:     head.Cloud,
		},
	}
	var logo string
	if head.ITunes != nil {
		logo = head.ITunes.Image
	}
	if head.Image != nil {
		logo = cmp.Or(logo, head.Image.URL)
	}
	if logo = safeURL(logo); logo != "" {
		d.About.Image = &feed.Image{URL: logo}
	}
	d.Icon = iconSite(origin, safeURL(head.Icon), d.SiteURL)
	return d
}

// iconSite is the icon that a feed names, else its site's. A local file causes
// no request that it does not name.
func iconSite(origin store.Origin, icon, site string) store.IconSite {
	found := store.IconSite{URL: icon}
	if home, err := url.Parse(cmp.Or(site, origin.URL)); icon == "" && origin.Host() != "" && err == nil {
		found = store.IconSite{URL: home.Scheme + "://" + strings.ToLower(home.Host) + "/", IsSite: true}
	}
	if len(found.URL) > maxLine {
		return store.IconSite{}
	}
	found.Trusted = origin.Trusted && fetch.SharesSecrets(origin.URL, found.URL)
	return found
}
