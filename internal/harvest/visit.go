package harvest

import (
	"cmp"
	"fmt"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// visit fetches the source and stores what changed. Its error is for the user.
func (p *poll) visit() error {
	got, err := p.download()
	if err == nil {
		err = p.take(got)
	} else if p.lease.CheckedAt.IsZero() && p.mayBeSite() {
		got = new(download)
		err = p.resolve(landing{err: err}, got)
	}
	if err != nil {
		return err
	}
	// Only now, or a failure to store the body would go unnoticed at the next poll.
	p.outcome.Validators, p.outcome.MovedTo = got.validators, got.movedTo
	return nil
}

// take stores a download, and leaves in it the validators to keep.
func (p *poll) take(got *download) error {
	if got.document != nil {
		defer got.close()
		if got.validators.BodyHash = got.hash; got.cut != nil || got.hash != p.lease.BodyHash {
			return p.read(got)
		}
	}
	// What an unchanged document leads to may have changed all the same.
	switch {
	case isSitemap(p.lease.Format):
		return p.wakeSitemaps()
	case isList(p.lease.Format):
		return p.followList()
	}
	return nil
}

// read stores a document that has changed. Each kind of source parts ways here.
func (p *poll) read(got *download) error {
	p.work()
	document, err := p.eventsOf(got)
	if err != nil {
		return err
	}
	s := surveyOf(document)
	if s.partial = cmp.Or(got.cut, s.partial); s.head == nil {
		if !isPage(got.header, s.partial) || !p.mayBeSite() {
			return s.partial
		}
		return p.resolve(got.landing(), got)
	}
	if got.movedTo != "" && s.partial == nil {
		// If the new address is another source's, these entries are that one's to store.
		known, err := p.store.HasSource(p.ctx, store.Origin{URL: got.movedTo, Options: p.lease.Options})
		if known || err != nil || !p.lease.TakesEntriesTo(got.movedTo) {
			got.validators = store.Validators{}
			return err
		}
	}
	switch format := s.head.Format; {
	case IsFeed(format), format == Scraped:
		return p.readFeed(got, document, s)
	case isSitemap(format):
		return p.readSitemap(got.base, document, s)
	case format == feed.ScrutariHeader:
		return p.readHeader(got, s)
	case format == feed.ScrutariData:
		return p.readOwnData(got, document, s)
	case isList(format):
		return p.readList(document, s)
	default:
		return fmt.Errorf("a document of the kind %s cannot be followed", format)
	}
}

// eventsOf parses a download or, if the source is a page, scrapes it.
func (p *poll) eventsOf(got *download) (events, error) {
	switch {
	case p.scrapes():
		list, err := got.landing().scrape(p.lease.Selectors)
		return list.Events(), err
	case p.memo.Catalogue.Large || p.lease.Host() == "":
		return got.events(maxCatalogueBytes), nil
	}
	return got.events(fetch.DefaultMaxBytes), nil
}
