// Package web is the server's one handler. It mounts the reader, the portal and
// the APIs, and gives every request the same limits, guards and log line.
package web

import (
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/web/greader"
	"github.com/sheaf-feeds/sheaf/internal/web/miniflux"
	"github.com/sheaf-feeds/sheaf/internal/web/portal"
	"github.com/sheaf-feeds/sheaf/internal/web/push"
	"github.com/sheaf-feeds/sheaf/internal/web/reader"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// New returns the handler of everything that a server offers.
func New(s *site.Site) http.Handler {
	sameOrigin := s.SameOrigin().Handler // for whatever goes by the session cookie
	mux, meter := http.NewServeMux(), newMeter()
	for pattern, h := range ownRoutes(s, meter) {
		mux.Handle(pattern, h)
	}
	mux.Handle("/v1/", miniflux.New(s))
	sync := greader.New(s)
	mux.Handle(greader.LoginPath, sync)
	mux.Handle(greader.Prefix, sync)
	public := portal.New(s)
	mux.Handle(portal.Prefix, public)
	mux.Handle(portal.SharedPrefix, public)
	if s.Listener != nil {
		push.Mount(mux, s)
	}
	mux.Handle("/", sameOrigin(reader.New(s)))
	return underSubPath(s, withOneSlash(compressed(guarded(s, meter, mux))))
}

// Routes lists every pattern that a server answers.
func Routes() []string {
	return slices.Concat(slices.Sorted(maps.Keys(ownRoutes(nil, nil))), reader.OpenRoutes(), reader.Routes(), portal.Routes(), push.Routes(),
		[]string{miniflux.DescriptionRoute, greader.LoginPath}, miniflux.Routes(), greader.Routes())
}

func ownRoutes(s *site.Site, m *meter) map[string]http.Handler {
	return map[string]http.Handler{
		"GET /healthcheck":                healthcheck(s),
		"GET /metrics":                    serveMetrics(s, m),
		"GET " + enterPath:                enter(s),
		"GET " + site.IconPath + "{name}": icon(s),
	}
}

func healthcheck(s *site.Site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := s.App.Ping(r.Context()); err != nil {
			http.Error(w, "the database is unavailable", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "OK")
	}
}

func icon(s *site.Site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, err := s.App.IconNamed(r.Context(), r.PathValue("name"))
		if err != nil {
			s.Fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", found.Type)
		w.Header().Set("Content-Security-Policy", site.ImagePolicy)
		w.Header().Set("Cache-Control", "private, max-age=604800")
		_, _ = w.Write(found.Data)
	}
}

const enterPath = "/enter"

// SignInLink returns the address, on the server at base, that spends a link's token.
func SignInLink(base, token string) string { return base + enterPath + "?token=" + token }

// enter signs in by a one-time link.
func enter(s *site.Site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if r.Method == http.MethodHead { // a link checker must not spend it
			return
		}
		u, err := s.App.WithLink(r.Context(), r.FormValue("token"))
		if err == nil {
			err = s.Admit(w, r, u)
		} else if _, noSession := s.User(r); noSession == nil {
			err = nil // a second click in the same browser
		}
		if err != nil {
			s.Fail(w, r, err)
			return
		}
		http.Redirect(w, r, s.Path("/"), http.StatusSeeOther)
	}
}
