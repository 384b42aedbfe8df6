package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A Portal is a folder as it is published.
type Portal struct {
	// Name is in its address. It is "" while the folder is not published.
	Name              string
	AccountID, Folder int64
	CreatedAt         time.Time
	PortalSettings
}

// PortalSettings are the owner's choices.
type PortalSettings struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Accent is a colour, as #rrggbb.
	Accent string `json:"accent,omitempty"`
	// FullText shows whole entries, and Boxes opens on a box for each member.
	FullText     bool         `json:"full_text,omitzero"`
	Boxes        bool         `json:"boxes,omitzero"`
	Registration Registration `json:"registration,omitempty"`
	// Members is by subscription.
	Members map[int64]MemberSettings `json:"members,omitempty"`
}

// MemberSettings are the owner's choices about one member of a portal.
type MemberSettings struct {
	// Weight multiplies its entries' relevance; 0 stands for 1.
	Weight   float64 `json:"weight,omitzero"`
	Category string  `json:"category,omitempty"`
	// Address is its source's, if the owner has said that it may be shown.
	Address string `json:"address,omitempty"`
}

// The bounds on a portal's settings.
const (
	maxPortalName = 64
	maxPortalText = 2000
	MinWeight     = 0.1
	MaxWeight     = 10
)

// CheckPortalName reports a name that no portal can have. Names are in small
// letters; capitals are taken as those.
func CheckPortalName(name string) error {
	if len(name) > maxPortalName || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return fault.Invalid.Errorf("a portal's name is up to %d letters a to z, digits, hyphens and underscores", maxPortalName)
	}
	return nil
}

func (p *Portal) check() error {
	if digits, ok := strings.CutPrefix(p.Accent, "#"); p.Accent != "" && (!ok || len(digits) != 6 || strings.Trim(digits, "0123456789abcdefABCDEF") != "") {
		return fault.Invalid.Errorf("a colour is written like #1d6f8c")
	}
	if !slices.Contains([]Registration{Closed, ByForm, ByPing}, p.Registration) {
		return fault.Invalid.Errorf("registration is %q, %q or %q", Closed, ByForm, ByPing)
	}
	longest := max(len(p.Title), len(p.Description))
	for _, m := range p.Members {
		if longest = max(longest, len(m.Category)); m.Weight != 0 && !(MinWeight <= m.Weight && m.Weight <= MaxWeight) {
			return fault.Invalid.Errorf("a weight is from %v to %v", MinWeight, MaxWeight)
		}
	}
	if longest > maxPortalText {
		return fault.Invalid.Errorf("a portal's texts may have at most %d bytes each", maxPortalText)
	}
	return CheckPortalName(p.Name)
}

const selectPortals = `SELECT coalesce(p.name, ''), f.account_id, p.folder_id, p.created_at, p.settings
	FROM portals p JOIN folders f ON f.id = p.folder_id `

func (p *Portal) fields() row {
	return row{&p.Name, &p.AccountID, &p.Folder, &p.CreatedAt, asJSON(&p.PortalSettings)}
}

// PortalNamed returns a published portal, whoever owns it.
func (s *Store) PortalNamed(ctx context.Context, name string) (p Portal, err error) {
	if CheckPortalName(name) != nil {
		return p, notFound("portal")
	}
	err = s.read(ctx).get(selectPortals+"WHERE p.name = $1", strings.ToLower(name)).find("portal", p.fields()...)
	return p, err
}

// Portals returns the account's portals by folder, the withdrawn ones too.
func (l *Library) Portals(ctx context.Context) (map[int64]Portal, error) {
	all, err := list(l.read(ctx), (*Portal).fields, selectPortals+"WHERE f.account_id = $1", l.account)
	byFolder := make(map[int64]Portal, len(all))
	for _, p := range all {
		byFolder[p.Folder] = p
	}
	return byFolder, err
}

// EditPortal lets edit change a folder's portal; edit may be called more than
// once. Giving it a Name publishes it, and taking that away withdraws it.
func (l *Library) EditPortal(ctx context.Context, folder int64, edit func(*Portal)) error {
	var p Portal
	err := l.write(ctx, func(tx *tx) error {
		if _, err := l.folder(tx.conn, folder); err != nil {
			return err
		}
		p = Portal{}
		if err := tx.get(selectPortals+"WHERE p.folder_id = $1", folder).scan(p.fields()...); err != nil && !errors.Is(err, fault.NotFound) {
			return err
		}
		edit(&p)
		p.Name = strings.ToLower(strings.TrimSpace(p.Name))
		if err := p.check(); err != nil {
			return err
		}
		if err := tx.revisePortals(l.account); err != nil {
			return err
		}
		return tx.exec(`INSERT INTO portals (folder_id, name, created_at, settings) VALUES ($1, nullif($2, ''), $3, $4)
			ON CONFLICT (folder_id) DO UPDATE SET name = excluded.name, settings = excluded.settings`,
			folder, p.Name, tx.now, asJSON(&p.PortalSettings))
	})
	return orTaken(err, "there is already a portal named %q", p.Name)
}
