package reader

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type publishing struct {
	Folders    []store.Folder
	Portals    map[int64]store.Portal
	Applicants map[int64][]store.Applicant
	Shares     []store.Share
	Searches   []store.SavedSearch
	// Base is the server's address, with no final slash.
	Base string
}

// Label names a folder. The default one is titled All, which is not what it holds.
func (publishing) Label(folder string) string {
	if folder == store.DefaultFolder {
		return "Feeds in no folder"
	}
	return folder
}

func publishingPage(v *visit) error {
	page := publishing{Base: v.site.URL(v.r, "")}
	var errs [5]error
	page.Folders, errs[0] = v.user.Folders(v.ctx)
	page.Portals, errs[1] = v.user.Portals(v.ctx)
	page.Shares, errs[2] = v.user.Shares(v.ctx)
	page.Searches, errs[3] = v.user.SavedSearches(v.ctx)
	page.Applicants, errs[4] = v.user.Applicants(v.ctx)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	return v.besideSources(v.view("publishing", "Publishing", page), "/settings")
}

func addShare(v *visit) error {
	if _, err := v.user.AddShare(v.ctx, v.number("search")); err != nil {
		return err
	}
	return v.done("/publishing", notice{Text: "Whoever has its address can read this list."})
}

func deleteShare(v *visit) error {
	if err := v.user.DeleteShare(v.ctx, v.value("token")); err != nil {
		return err
	}
	return v.done("/publishing", notice{Text: "The list is no longer shared."})
}

// A candidate is a subscription in a portal's folder.
type candidate struct {
	*store.Subscription
	store.MemberSettings
	store.Standing
}

type portalForm struct {
	store.Portal
	Published  bool
	Base       string
	Candidates []candidate
	Applicants []store.Applicant
}

func (v *visit) portalForm() (f portalForm, folder store.Folder, err error) {
	if folder, err = v.user.Folder(v.ctx, v.id()); err != nil {
		return f, folder, err
	}
	portals, err := v.user.Portals(v.ctx)
	if err != nil {
		return f, folder, err
	}
	subscriptions, err := v.user.Subscriptions(v.ctx, store.Scope{FolderID: folder.ID})
	if err != nil {
		return f, folder, err
	}
	applicants, err := v.user.Applicants(v.ctx)
	if err != nil {
		return f, folder, err
	}
	standings, err := v.user.Standings(v.ctx, subscriptions)
	f = portalForm{Portal: portals[folder.ID], Published: portals[folder.ID].Name != "", Base: v.site.URL(v.r, "")}
	for i := range subscriptions {
		s := &subscriptions[i]
		f.Candidates = append(f.Candidates, candidate{s, f.Members[s.ID], standings[s.ID]})
	}
	f.Folder, f.Applicants = folder.ID, applicants[folder.ID]
	return f, folder, err
}

// fill puts what was typed into the form.
func (f *portalForm) fill(v *visit) (err error) {
	f.Published, f.Name = v.checked("published"), strings.TrimSpace(v.value("name"))
	f.PortalSettings = store.PortalSettings{
		Title: strings.TrimSpace(v.value("title")), Description: strings.TrimSpace(v.value("description")), Accent: v.value("accent"),
		FullText: v.checked("full-text"), Boxes: v.checked("boxes"), Registration: store.Registration(v.value("registration")),
		Members: map[int64]store.MemberSettings{},
	}
	for i := range f.Candidates {
		c := &f.Candidates[i]
		id := strconv.FormatInt(c.ID, 10)
		c.MemberSettings = store.MemberSettings{Category: strings.TrimSpace(v.value("category-" + id))}
		if v.checked("address-" + id) {
			c.Address = c.Source.URL
		}
		if weight := strings.TrimSpace(v.value("weight-" + id)); weight != "" {
			var unreadable error
			if c.Weight, unreadable = strconv.ParseFloat(strings.Replace(weight, ",", ".", 1), 64); unreadable != nil {
				err = fault.Invalid.Errorf("the weight %q is not a number", weight)
			}
		}
		if c.MemberSettings != (store.MemberSettings{}) {
			f.Members[c.ID] = c.MemberSettings
		}
	}
	if f.Published && f.Name == "" {
		return fault.Invalid.Errorf("a portal needs a name for its address")
	}
	return err
}

func portalPage(v *visit) error {
	f, folder, err := v.portalForm()
	if err != nil {
		return err
	}
	if v.problem != "" {
		_ = f.fill(v) // whose error is that problem
	}
	f.Title = cmp.Or(f.Title, f.Name, folder.Title)
	return v.besideSources(v.view("portal", "Portal: "+publishing{}.Label(folder.Title), f), folderPath(folder.Title))
}

func editPortal(v *visit) error {
	f, folder, err := v.portalForm()
	if err != nil {
		return err
	}
	if err := f.fill(v); err != nil {
		return err
	}
	said := "The portal is published."
	if !f.Published {
		f.Name, said = "", "The folder is not published."
	}
	err = v.user.EditPortal(v.ctx, folder.ID, func(p *store.Portal) { p.Name, p.PortalSettings = f.Name, f.PortalSettings })
	if err != nil {
		return err
	}
	return v.done(portalPath(folder.ID), notice{Text: said})
}
