package output

import (
	"cmp"

	"github.com/sheaf-feeds/sheaf/feed"
)

// A reader gives a link both in its field and in Links. A caller of Write may
// give either, and where the two differ the field wins. The lists returned here
// have each link once, and are valid until the next call.

// HeadLinks returns all the head's links. The first alternate is the site.
func (d *Doc) HeadLinks() []feed.Link {
	h := d.Head
	links := d.startLinks(h.Link, h.Links)
	if self := cmp.Or(h.Self, feed.FirstLink(h.Links, feed.RelSelf)); self != "" {
		links = append(links, feed.Link{Href: self, Rel: feed.RelSelf, Type: d.Format.MediaType()})
	}
	for _, l := range h.Links {
		if l.Rel = cmp.Or(l.Rel, feed.RelAlternate); l.Rel != feed.RelSelf {
			links = append(links, l)
		}
	}
	d.links = links
	return links
}

// EntryLinks returns all an entry's links. The first alternate is its page.
func (d *Doc) EntryLinks(e *feed.Entry) []feed.Link {
	links, enclosures := d.startLinks(e.Link, e.Links), e.Enclosures
	for _, l := range e.Links {
		if l.Rel == feed.RelEnclosure && len(e.Enclosures) > 0 {
			if len(enclosures) == 0 || enclosures[0].URL != l.Href {
				continue
			}
			l.Type, l.Length, enclosures = enclosures[0].Type, enclosures[0].Length, enclosures[1:]
		}
		l.Rel = cmp.Or(l.Rel, feed.RelAlternate)
		links = append(links, l)
	}
	for _, file := range enclosures {
		links = append(links, feed.Link{Href: file.URL, Rel: feed.RelEnclosure, Type: file.Type, Length: file.Length})
	}
	d.links = links
	return links
}

func (d *Doc) startLinks(link string, all []feed.Link) []feed.Link {
	if link == "" || feed.FirstLink(all, feed.RelAlternate) == link {
		return d.links[:0]
	}
	return append(d.links[:0], feed.Link{Href: link, Rel: feed.RelAlternate})
}
