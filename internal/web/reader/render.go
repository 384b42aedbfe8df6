package reader

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// Each file in templates/pages defines "main"; those beside it are shared.
//
//go:embed templates
var templateFiles embed.FS

// templates holds a set for each page, by the name of its file. Each is a
// copy of all the shared ones, so it is made when the page is first shown.
type templates map[string]func() *template.Template

func parseTemplates(s *site.Site, files *assets) templates {
	shared := template.Must(template.New("").Funcs(template.FuncMap{
		"path":     s.Path,
		"asset":    func(name string) string { return s.Path(files.path(name)) },
		"address":  func(path string, pairs ...string) string { return s.Path(address(path, pairs...)) },
		"glyph":    glyph,
		"badge":    badgeOf,
		"chart":    chartOf,
		"feedPath": feedPath,
		"host":     hostOf,
		"sentence": sentence,
		"grouped":  grouped,
		"counted":  counted,
		"playtime": playtime,
		"join":     strings.Join,
	}).ParseFS(templateFiles, "templates/*.html"))

	all := templates{}
	pages, _ := fs.Glob(templateFiles, "templates/pages/*.html") // the pattern is well formed
	for _, file := range pages {
		all[strings.TrimSuffix(path.Base(file), ".html")] = sync.OnceValue(func() *template.Template {
			return template.Must(template.Must(shared.Clone()).ParseFS(templateFiles, file))
		})
	}
	return all
}

// glyph draws one of the symbols of glyphs.html. Only templates name them.
func glyph(name string) template.HTML {
	return template.HTML(`<svg class="glyph" aria-hidden="true"><use href="#glyph-` + name + `"/></svg>`)
}

// A view is what every page's template is given.
type view struct {
	// Page is the name of the template.
	Page, Title string
	User        *app.User
	Clock       clock
	// Sources is nil on a page that stands alone.
	Sources *sidebar
	// Pane is the one that a phone shows: sources, list or main.
	Pane    string
	Notice  notice
	Problem string
	// Form is what was typed into a form that is shown again.
	Form url.Values
	Data any
}

func (v *visit) view(page, title string, data any) *view {
	return &view{Page: page, Title: title, User: v.user, Clock: v.clock, Pane: "main", Problem: v.problem, Form: v.r.Form, Data: data}
}

// bare renders a page that stands alone.
func (v *visit) bare(page, title string, data any) error { return v.whole(v.view(page, title, data)) }

// page renders a page beside the sources.
func (v *visit) page(page, title string, data any) error {
	return v.besideSources(v.view(page, title, data), v.r.URL.Path)
}

// besideSources renders a view, with the source at a path shown as the current one.
func (v *visit) besideSources(view *view, current string) (err error) {
	if view.Sources, err = v.sidebar(current); err != nil {
		return err
	}
	return v.whole(view)
}

func (v *visit) whole(view *view) error {
	view.Notice = v.takeNotice()
	return v.render(view.Page, "layout", view)
}

// pane renders one part of the reading page, for its script.
func (v *visit) pane(name string, data any) error { return v.render("reading", name, data) }

func (v *visit) render(page, name string, data any) error {
	var out bytes.Buffer
	if err := v.templates[page]().ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	v.send("text/html; charset=utf-8", out.Bytes())
	return nil
}
