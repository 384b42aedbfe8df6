package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// maxArchive is the most entries in one archive.
const maxArchive = 1000

// A feedKind is one of the formats in which the feed is written.
type feedKind struct {
	format        feed.Format
	ending, label string
}

var feedKinds = [...]feedKind{{feed.Atom10, ".atom", "Atom"}, {feed.RSS20, ".rss", "RSS"}, {feed.JSONFeed11, ".json", "JSON Feed"}}

const rssName = "feed.rss"

// name returns the path of an archive or, for 0, that of the current feed.
func (k feedKind) name(archive int) string {
	if archive == 0 {
		return "feed" + k.ending
	}
	return fmt.Sprintf("feed-archive/%d%s", archive, k.ending)
}

// shelve returns the pages of the current feed, then those of each archive, old
// or new, newest first. A page stays in the archive that first took it, since readers
// never fetch one twice (RFC 5005). Pages wait in the current feed until there
// are enough for an archive, so it holds from items to twice as many.
func (s *site) shelve(items, archives int) [][]item {
	if len(s.episodes) > 0 { // podcast apps follow no archives
		return [][]item{slices.SortedFunc(slices.Values(s.episodes), newestFirst)}
	}
	shelves := make([][]item, 1+archives)
	for _, it := range slices.SortedFunc(slices.Values(s.described), newestFirst) {
		if it.Content.Kind != survey.HTML {
			continue
		}
		for len(shelves) <= it.history.Archive {
			shelves = append(shelves, nil)
		}
		shelves[it.history.Archive] = append(shelves[it.history.Archive], it)
	}
	if len(shelves[0]) < 2*items {
		return shelves
	}
	for waiting := shelves[0][items:]; len(waiting) > 0; {
		from := max(len(waiting)-maxArchive, 0)
		for _, it := range waiting[from:] {
			it.history.Archive = len(shelves)
		}
		shelves, waiting = append(shelves, waiting[from:]), waiting[:from]
	}
	shelves[0] = shelves[0][:items]
	return shelves
}

// newestFirst puts the pages of unknown age last. Episodes of one age count up
// by track or by name.
func newestFirst(a, b item) int {
	if order := cmp.Or(b.published(), b.Content.Modified).Compare(cmp.Or(a.published(), a.Content.Modified)); order != 0 {
		return order
	}
	if a.Content.Kind == survey.Audio {
		return cmp.Or(b.Content.Track-a.Content.Track, strings.Compare(b.URL, a.URL))
	}
	return strings.Compare(a.URL, b.URL)
}

// feed adds one shelf in one format.
func (o *output) feed(s *site, kind feedKind, shelves [][]item, number int) error {
	head := s.head()
	head.ID, head.Self, head.Archive = s.base.File(kind.name(0)), s.base.File(kind.name(number)), number > 0
	link := func(rel string, archive int) {
		head.Links = append(head.Links, feed.Link{Rel: rel, Href: s.base.File(kind.name(archive))})
	}
	older, toOlder := number-1, feed.RelPrevArchive
	if number == 0 {
		older, head.Cloud = len(shelves)-1, notify.Cloud(o.Cloud)
		for _, hub := range o.Hubs {
			head.Links = append(head.Links, feed.Link{Rel: feed.RelHub, Href: fetch.Redact(hub)})
		}
	} else if link("current", 0); number+1 < len(shelves) {
		link("next-archive", number+1)
	}
	if kind.format == feed.JSONFeed11 {
		toOlder = feed.RelNext
	}
	for older > 0 && len(shelves[older]) == 0 { // readers stop at an archive that was emptied
		older--
	}
	if older > 0 {
		link(toOlder, older)
	}
	if len(s.episodes) > 0 {
		head.ITunes = s.show()
	}
	shelf, name := shelves[number], kind.name(number)
	for _, it := range shelf {
		published, updated := s.dates(it, kind)
		head.Updated = latest(head.Updated, latest(published, updated))
	}
	head.Updated = cmp.Or(head.Updated, s.since)
	d := document{
		name: name, recipe: s.recipe(name, head, shelf),
		write: render(kind.format, head, shelf, func(it item) *feed.Entry { return s.feedEntry(it, kind) }),
	}
	if number == 0 {
		d.stage = pointers
	}
	_, err := o.add(d)
	return err
}

func (s *site) feedEntry(it item, kind feedKind) *feed.Entry {
	e := it.entry()
	e.Published, e.Updated = s.dates(it, kind)
	if c := it.Content; c.Kind == survey.Audio {
		e.Enclosures = []feed.Enclosure{{URL: it.URL, Type: c.MediaType, Length: c.Size}}
		if c.Track > 0 {
			e.ITunes = &feed.ITunes{Episode: c.Track}
		}
	}
	return e
}

// dates returns a page's dates in one kind of feed.
func (s *site) dates(it item, kind feedKind) (published, updated time.Time) {
	published, updated = it.published(), it.history.Modified
	if it.Content.Kind == survey.Audio {
		published = cmp.Or(published, s.since) // apps pass over an episode without a date
	}
	if kind.format == feed.Atom10 { // which requires a date
		updated = cmp.Or(latest(updated, published), s.since)
	}
	return published, updated
}

// show returns what podcast directories ask of a feed.
func (s *site) show() *feed.ITunes {
	show := &feed.ITunes{Author: cmp.Or(s.Author, s.Title), Image: s.Image, Explicit: fmt.Sprint(s.Explicit)}
	if s.Category != "" {
		name, sub, hasSub := strings.Cut(s.Category, "/")
		show.Categories = []feed.ITunesCategory{{Text: name}}
		if hasSub {
			show.Categories[0].Subcategories = []feed.ITunesCategory{{Text: sub}}
		}
	}
	return show
}
