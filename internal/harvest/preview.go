package harvest

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	previewEntries = 10
	previewExcerpt = 200
	// previewBytes is how much of a document a preview reads.
	previewBytes = 8 << 20
)

// A Preview shows what subscribing to an address would bring. Its texts are
// plain, and its links safe.
type Preview struct {
	// Offers are all that the address leads to, best first, and Chosen is the
	// one that is shown. For the kind [OwnList], subscribe with Scrape set.
	Offers []discover.Result
	Chosen discover.Result
	store.Profile
	// Samples are its first entries, pages or feeds, out of at least Total.
	Samples []Sample
	Total   int
}

// A Sample is one entry of a [Preview].
type Sample struct {
	Title, Link, Excerpt string
	Date                 time.Time
}

// Look makes the choice that a new source's first poll would, and stores nothing.
func Look(ctx context.Context, client *fetch.Client, origin store.Origin) (*Preview, error) {
	first := land(ctx, client, origin, origin.URL)
	preview := &Preview{Chosen: discover.Result{URL: origin.URL}}
	err := first.err
	switch {
	case err == nil && origin.Scrapes():
		preview.Offers = []discover.Result{{URL: origin.URL, Kind: OwnList}}
	case err == nil:
		if err = preview.fill(first.events(), origin); err == nil {
			preview.Offers = []discover.Result{preview.Chosen}
			return preview, nil
		} else if !isPage(first.header, err) {
			return nil, err
		}
		fallthrough
	default:
		preview.Offers, err = first.offers(ctx, client, origin)
	}
	for _, preview.Chosen = range preview.Offers[:min(len(preview.Offers), maxOffers)] {
		document, failure := first.open(ctx, client, origin, preview.Chosen)
		if failure == nil {
			if failure = preview.fill(document, origin); failure == nil {
				return preview, nil
			}
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

func land(ctx context.Context, client *fetch.Client, origin store.Origin, address string) landing {
	request := Request(origin, address)
	request.MaxBytes = previewBytes
	response, err := client.Do(ctx, request)
	if err != nil {
		return landing{err: err}
	}
	l := landing{url: response.URL, header: response.Header}
	if l.body, l.err = response.Bytes(); errors.Is(l.err, fetch.ErrTooLarge) {
		l.err = nil // its start is enough
	}
	return l
}

func (l landing) events() events { return parseBytes(l.body, l.url.String(), fetch.Charset(l.header)) }

// open returns the document behind one of a landing's offers.
func (l landing) open(ctx context.Context, client *fetch.Client, origin store.Origin, offer discover.Result) (events, error) {
	if offer.Kind != OwnList {
		if l = land(ctx, client, origin, offer.URL); l.err != nil {
			return nil, l.err
		}
		return l.events(), nil
	}
	if err := allowedPage(ctx, client, origin, l.url); err != nil {
		return nil, err
	}
	list, err := l.scrape(origin.Selectors)
	return list.Events(), err
}

func (p *Preview) fill(document events, origin store.Origin) error {
	wanted, err := pattern.Compile(origin.Include, origin.Exclude)
	if err != nil {
		return err
	}
	var head *feed.Head
	for event, failure := range document {
		err = failure
		switch event := event.(type) {
		case *feed.Head:
			head = event
		case *feed.Entry:
			if isSitemap(head.Format) && head.Format != feed.SitemapIndex && !wanted.Allow(event.Link) {
				continue
			}
			if p.Total++; p.Total <= previewEntries {
				link := page.SafeURL(cmp.Or(event.Link, event.Feed))
				excerpt := page.Excerpt(page.Text(cmp.Or(summary(event), event.Content)), previewExcerpt)
				p.Samples = append(p.Samples, Sample{line(cmp.Or(event.Title, link)), link, excerpt, dateOf(event)})
			}
		}
	}
	if head == nil {
		return err
	}
	p.Profile = describe(origin, head).Profile
	p.Chosen.Kind, p.Chosen.Title = cmp.Or(p.Chosen.Kind, discover.KindOf(head.Format)), cmp.Or(p.Chosen.Title, p.Title)
	return nil
}
