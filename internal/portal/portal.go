// Package portal is what the public may see of an account: a folder that is
// published, or a list that is shared. Every page, feed and API gets its data
// here, as values that hold nothing private, so that this is the one place where
// a leak could be.
package portal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Directory opens the portals and the shares of one store.
type Directory struct {
	store  *store.Store
	client *fetch.Client
	tables tables
	gate   gate
}

// NewDirectory returns a Directory. Its client is for asking members' sites which
// addresses they advertise, and for checking those that ask to join.
func NewDirectory(s *store.Store, client *fetch.Client) *Directory {
	return &Directory{store: s, client: client, gate: newGate(s.Now)}
}

// A Portal is a published folder as of one request.
type Portal struct {
	Name, Title, Description, Accent string
	FullText, Boxes                  bool
	Registration                     store.Registration
	CreatedAt                        time.Time
	// Members are by title.
	Members []*Member

	dir     *Directory
	folder  int64
	library *store.Library
	byID    map[int64]*Member
}

// Open returns the portal with the name, or [fault.NotFound].
func (d *Directory) Open(ctx context.Context, name string) (*Portal, error) {
	stored, err := d.store.PortalNamed(ctx, name)
	if err != nil {
		return nil, err
	}
	p := &Portal{
		Name: stored.Name, Title: cmp.Or(stored.Title, stored.Name), Description: stored.Description, Accent: stored.Accent,
		FullText: stored.FullText, Boxes: stored.Boxes, Registration: stored.Registration, CreatedAt: stored.CreatedAt,
		dir: d, folder: stored.Folder, library: d.store.Library(stored.AccountID),
	}
	subscriptions, err := p.library.Subscriptions(ctx, store.Scope{FolderID: stored.Folder})
	if err != nil {
		return nil, err
	}
	return p, p.admit(ctx, subscriptions, stored.Members)
}

// admit makes members of the subscriptions that may be published.
func (p *Portal) admit(ctx context.Context, subscriptions []store.Subscription, settings map[int64]store.MemberSettings) error {
	standings, err := p.library.Standings(ctx, subscriptions)
	if err != nil {
		return err
	}
	p.byID = make(map[int64]*Member, len(subscriptions))
	for i := range subscriptions {
		if s := &subscriptions[i]; !standings[s.ID].Private {
			p.byID[s.ID] = newMember(s, standings[s.ID], settings[s.ID])
			p.Members = append(p.Members, p.byID[s.ID])
		}
	}
	return nil
}

// Folder returns the id of the folder that is published.
func (p *Portal) Folder() int64 { return p.folder }

// Member returns the member with the id.
func (p *Portal) Member(id int64) (*Member, error) {
	if m := p.byID[id]; m != nil {
		return m, nil
	}
	return nil, fault.NotFound.Errorf("no such member")
}

// Icon returns a member's icon.
func (p *Portal) Icon(ctx context.Context, m *Member) (store.Icon, error) {
	return p.library.Icon(ctx, m.icon)
}

// Version changes whenever anything that the portal shows may have.
func (p *Portal) Version() string {
	revisions := make([]int64, len(p.Members))
	for i, m := range p.Members {
		revisions[i] = m.standing.Revision
	}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(struct { // plain data cannot fail, nor can a hash
		*Portal
		Revisions []int64
	}{p, revisions})
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// Shared returns the newest entries of the share with the token, and its title.
// They are shown as a portal's would be, in full.
func (d *Directory) Shared(ctx context.Context, token string, offset, limit int) (*Portal, *Results, error) {
	share, err := d.store.Share(ctx, token)
	if err != nil {
		return nil, nil, err
	}
	p := &Portal{Title: cmp.Or(share.Title, "Starred"), FullText: true, CreatedAt: share.CreatedAt, dir: d, library: d.store.Library(share.AccountID)}
	subscriptions, err := p.library.Subscriptions(ctx, store.Scope{})
	if err != nil {
		return nil, nil, err
	}
	if err := p.admit(ctx, subscriptions, nil); err != nil {
		return nil, nil, err
	}
	s := store.Search{Text: share.Query, Ordered: true, Only: p.memberIDs(), Query: store.Query{Offset: offset, Limit: limit}}
	if share.SearchID == 0 {
		s.Starred = new(true)
	}
	found, err := p.library.Search(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	return p, &Results{Total: found.Total, Hits: withoutEchoes(p.hits(found.Items))}, nil
}

func (p *Portal) memberIDs() []int64 {
	ids := make([]int64, len(p.Members))
	for i, m := range p.Members {
		ids[i] = m.ID
	}
	return ids
}
