package portal

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Member is one of a portal's sources.
type Member struct {
	ID                                     int64
	Title, Description, Language, Category string
	// Site is its home page. Address is its source's, which may hold a secret:
	// it is "" unless the site advertises it or the owner allows it.
	Site, Address string
	Weight        float64
	HasIcon       bool
	Entries       int
	// ChangedAt is when its newest entry arrived.
	ChangedAt time.Time

	icon     int64
	source   *store.Source
	standing store.Standing
	secrets
}

func newMember(s *store.Subscription, standing store.Standing, settings store.MemberSettings) *Member {
	m := &Member{
		ID: s.ID, Language: search.Language(s.Source.Language), Category: settings.Category,
		Weight: cmp.Or(settings.Weight, 1), HasIcon: s.IconID != 0, Entries: s.Total, ChangedAt: standing.ArrivedAt,
		icon: s.IconID, source: &s.Source, standing: standing,
	}
	origin := originOf(s.Source.URL)
	if origin != "" && (standing.Advertised || settings.Address == s.Source.URL) {
		m.Address = s.Source.URL
	} else {
		m.secrets = secretsOf(s.Source.URL, origin)
	}
	m.Site = m.link(cmp.Or(s.SiteURL(), origin))
	m.Title = cmp.Or(m.scrub(cmp.Or(s.OwnTitle, s.Source.Title)), hostOf(m.Site), "Untitled")
	m.Description = m.scrub(s.Description())
	return m
}

// originOf returns the root of a web address, or "" for a file.
func originOf(address string) string {
	u, err := fetch.ParseURL(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + "/"
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Hostname(), "www.")
}

// link is scrub for an address.
func (m *Member) link(address string) string { return page.SafeURL(m.scrub(address)) }

// FindAddresses asks the members' sites, at most once a week each, whether they
// link to their sources' addresses, and gives those that do their Address.
func (p *Portal) FindAddresses(ctx context.Context) error {
	const week, patience, atOnce = 7 * 24 * time.Hour, 5 * time.Second, 16
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, m := range p.Members {
		if m.Address != "" || m.Site == "" || m.source.Host() == "" || p.dir.store.Now().Sub(m.standing.CheckedAt) < week {
			continue
		}
		group.Go(func() error {
			select {
			case <-asking.Done(): // left for the next request
				return nil
			default:
			}
			found := p.dir.advertises(asking, m)
			if found {
				m.Address = m.source.URL
			}
			return p.dir.store.NoteAdvertisement(ctx, m.source, found)
		})
	}
	return group.Wait()
}

// advertises reports whether a member's home page, as anyone gets it, links to its source.
func (d *Directory) advertises(ctx context.Context, m *Member) bool {
	response, err := d.client.Page(ctx, harvest.Request(m.source.Origin, m.Site))
	if err != nil {
		return false
	}
	body, err := response.Bytes()
	if err != nil {
		return false
	}
	links, err := discover.Links(bytes.NewReader(body), response.URL.String())
	return err == nil && slices.ContainsFunc(links, func(l discover.Result) bool { return l.URL == m.source.URL })
}
