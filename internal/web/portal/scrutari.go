package portal

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/web/scrutari"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

func (v *visit) engine() (*scrutari.Engine, error) {
	table, err := v.Table(v.ctx)
	return &scrutari.Engine{
		Portal: v.Portal, Table: table, Now: v.site.App.Now(),
		Fleeting: func() { v.w.Header().Del("ETag") },
		IconURL:  func(m *portal.Member) string { return v.URL(iconPath(m)) },
		Admit: func(fiches int) error {
			return v.charge(v.r, min(fiches/(2*maxLimit), heavy))
		},
		LanguageName: func(code, in string) string {
			i := slices.IndexFunc(v.pages.wordings, func(w *wording) bool { return w.Code == in })
			return cmp.Or(v.pages.wordings[max(i, 0)].Languages[code], code)
		},
	}, err
}

func iconPath(m *portal.Member) string { return "members/" + strconv.FormatInt(m.ID, 10) + "/icon" }

func scrutariJSON(v *visit) error {
	e, err := v.engine()
	if err != nil {
		return err
	}
	reply, err := e.Answer(v.ctx, v.r.URL.Query())
	if err != nil {
		return err
	}
	site.WriteJSON(v.w, http.StatusOK, reply)
	return nil
}

// scrutariFeed answers feed/fiches_LANG.atom with the entries that came last.
func scrutariFeed(v *visit) error {
	file := v.r.PathValue("file")
	if !strings.HasPrefix(file, "fiches_") || !strings.HasSuffix(file, ".atom") {
		return fault.NotFound.Errorf("no such feed")
	}
	id := v.r.URL.Query().Get("qid")
	records, err := v.reopen(id)
	if err != nil {
		return err
	}
	slices.SortStableFunc(records, func(a, b *portal.Record) int {
		return cmp.Or(cmp.Compare(b.Added, a.Added), cmp.Compare(b.Date, a.Date))
	})
	results := new(portal.Results)
	for h, err := range v.Hits(v.ctx, records[:min(len(records), maxLimit)]) {
		if err != nil {
			return err
		}
		results.Hits = append(results.Hits, h)
	}
	a := asking{}
	if id != "" {
		a["qid"] = []string{id}
	}
	return v.send(feed.Atom10, pageOfFeed(v.Portal, paged(results, a, maxLimit), v.URL(""), v.URL("feed/"+url.PathEscape(file))).Events())
}

// scrutariExport answers export/result_QID_LANG.csv and .ods.
func scrutariExport(v *visit) error {
	file := v.r.PathValue("file")
	parts := strings.Split(file, "_")
	send := map[string]func([]*portal.Record) error{".csv": v.sendCSV, ".ods": v.sendODS}[path.Ext(file)]
	if len(parts) != 3 || parts[0] != "result" || parts[1] == "" || send == nil {
		return fault.NotFound.Errorf("no such export: there are result_QID_LANG.csv and .ods")
	}
	records, err := v.reopen(parts[1])
	if err != nil {
		return err
	}
	return send(records)
}

func (v *visit) reopen(id string) ([]*portal.Record, error) {
	e, err := v.engine()
	if err != nil {
		return nil, err
	}
	return e.Reopen(v.ctx, id)
}
