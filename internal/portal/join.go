package portal

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/ration"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// The bounds on the fetching that strangers can cause by asking to join.
const (
	// A sender, and a host, may each be checked for checkBurst times in a row, then once a minute.
	checkBurst    = 10
	checksAtOnce  = 4
	checkPatience = 30 * time.Second
	maxAddress    = 2000
)

// A gate bounds the checks of one server's applicants.
type gate struct {
	senders *ration.Ration[netip.Addr]
	hosts   *ration.Ration[string]
	running chan struct{}
}

func newGate(now func() time.Time) gate {
	return gate{ration.New[netip.Addr](checkBurst, time.Minute, now), ration.New[string](checkBurst, time.Minute, now), make(chan struct{}, checksAtOnce)}
}

// enter admits a check, which must then call leave.
func (g gate) enter(sender netip.Addr, host string) error {
	if g.senders.Take(ration.Household(sender), 1) && g.hosts.Take(host, 1) {
		select {
		case g.running <- struct{}{}:
			return nil
		default:
		}
	}
	return fault.Throttled.Errorf("too many sites were submitted; try again in a minute")
}

func (g gate) leave() { <-g.running }

// An Application is the answer to a site that has asked to join.
type Application struct {
	// Title and URL are those of what its address led to, and Report is the validator's on that.
	Title, URL string
	Report     *feed.Report
	Status     Status
}

// A Status is where a site stands with a portal.
type Status string

// The statuses.
const (
	Waiting  Status = "waiting"
	Declined Status = "declined"
	Joined   Status = "joined"
)

// Apply checks the site or the feed at an address, and has it wait for the
// portal's owner. A feed that can be read is taken whatever the validator finds.
func (p *Portal) Apply(ctx context.Context, sender netip.Addr, address string) (*Application, error) {
	if p.Registration == store.Closed {
		return nil, fault.NotFound.Errorf("this portal takes no registrations")
	}
	origin, err := publicOrigin(fetch.Complete(address))
	if err != nil {
		return nil, err
	}
	if err := p.dir.gate.enter(sender, origin.Host()); err != nil {
		return nil, err
	}
	defer p.dir.gate.leave()
	found, report, err := p.dir.examine(ctx, origin)
	if err != nil {
		return nil, fault.Unreadable.Errorf("%w", err)
	}
	answer := &Application{Title: found.Title, URL: found.URL, Report: report, Status: Joined}
	if slices.ContainsFunc(p.Members, func(m *Member) bool { return identity.SameLink(m.source.URL, found.URL) }) {
		return answer, nil
	}
	found.Folder, answer.Status = p.folder, Waiting
	stored, err := p.library.AddApplicant(ctx, found)
	if stored.Declined {
		answer.Status = Declined
	}
	return answer, err
}

// publicOrigin returns the origin of an address that anyone can fetch.
func publicOrigin(address string) (store.Origin, error) {
	u, err := fetch.ParseURL(address)
	switch {
	case err != nil:
		return store.Origin{}, fault.Invalid.Errorf("%w", err)
	case u.User != nil:
		return store.Origin{}, fault.Invalid.Errorf("a portal cannot publish an address that needs a password")
	}
	if u.Host = fetch.Host(u); len(u.String()) > maxAddress {
		return store.Origin{}, fault.Invalid.Errorf("an address may have at most %d bytes", maxAddress)
	}
	return store.Origin{URL: u.String()}, nil
}

// examine finds what subscribing to an origin would follow, and validates that.
func (d *Directory) examine(ctx context.Context, origin store.Origin) (store.Applicant, *feed.Report, error) {
	ctx, stop := context.WithTimeout(ctx, checkPatience)
	defer stop()
	preview, err := harvest.Look(ctx, d.client, origin)
	if err != nil {
		return store.Applicant{}, nil, err
	}
	// A list would bring in sites that the owner has not seen.
	if kind := preview.Chosen.Kind; kind == discover.List || kind == harvest.OwnList {
		return store.Applicant{}, nil, errNoFeed
	}
	if origin, err = publicOrigin(preview.Chosen.URL); err != nil {
		return store.Applicant{}, nil, err
	}
	report, err := harvest.Diagnose(ctx, d.client, origin)
	if err != nil {
		return store.Applicant{}, nil, err
	}
	// The errors first, since not all of a long report is read.
	slices.SortStableFunc(report.Findings, func(a, b feed.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	found := store.Applicant{URL: origin.URL, Title: cmp.Or(preview.Title, origin.Host()), Errors: report.Count(feed.Error), Warnings: report.Count(feed.Warning)}
	if len(preview.SiteURL) <= maxAddress {
		found.SiteURL = preview.SiteURL
	}
	return found, report, nil
}

var errNoFeed = errors.New("this address has no feed, sitemap or catalogue of its own")

// Pinged takes a ping to a portal for a request to join, if the portal allows
// that and has not heard of the site. Otherwise it returns nil. The addresses
// are the ping's, the most exact first.
func (d *Directory) Pinged(ctx context.Context, name string, sender netip.Addr, addresses []string) (*Application, error) {
	if stored, err := d.store.PortalNamed(ctx, name); err != nil || stored.Registration != store.ByPing {
		return nil, err
	}
	p, err := d.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if slices.ContainsFunc(p.Members, func(m *Member) bool {
			return identity.SameLink(m.source.URL, address) || identity.SameLink(m.Site, address)
		}) {
			return nil, nil
		}
		if known, err := p.library.HasApplicant(ctx, p.folder, address); known || err != nil {
			return nil, err
		}
	}
	// WordPress hangs up after three seconds.
	return p.Apply(context.WithoutCancel(ctx), sender, addresses[0])
}
