// Package portal serves published folders and shared lists to anyone: pages that
// need no script, feeds, catalogues, a widget and the Scrutari API.
package portal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/hub"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/ration"
	"github.com/sheaf-feeds/sheaf/internal/version"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// The starts of the paths of portals and of shared lists.
const (
	Prefix       = "/p/"
	SharedPrefix = "/s/"
)

// Each visitor's allowance, and what a request costs of it.
const (
	burst, refill = 300, time.Second / 20

	light   = 1
	calling = 4  // it makes the server call someone
	heavy   = 30 // it reads every entry that it finds
)

type server struct {
	site     *site.Site
	pages    *pages
	visitors *ration.Ration[netip.Addr]
	// build stands for the code, templates and assets in an ETag.
	build string
}

// A visit is one request to one portal.
type visit struct {
	*server
	*portal.Portal
	ctx context.Context
	w   http.ResponseWriter
	r   *http.Request
	// Here is the name of the page being made.
	Here  string
	words *wording // once it is needed
	// status, if set, is the page's in place of 200.
	status int
}

// New returns the handler of [Prefix] and [SharedPrefix].
func New(s *site.Site) http.Handler {
	srv := &server{site: s, pages: newPages(), visitors: ration.New[netip.Addr](burst, refill, s.App.Now)}
	srv.build = fmt.Sprint(version.Current(), srv.pages.version)
	mux := http.NewServeMux()
	for pattern, h := range srv.routes() {
		mux.Handle(pattern, h)
	}
	return site.AnyOrigin(mux)
}

// Routes lists the patterns that [New] answers.
func Routes() []string { return slices.Sorted(maps.Keys(new(server).routes())) }

func (s *server) routes() map[string]http.Handler {
	all := map[string]http.Handler{
		"POST " + Prefix + "{name}/join":        s.limited(light, s.opened(joinPage)),
		"POST " + Prefix + "{name}/" + hub.Path: s.limited(calling, s.opened(hubRequest)),
	}
	route := func(path string, cost int, answer func(*visit) error) {
		all["GET "+Prefix+"{name}/"+path] = s.limited(cost, s.opened(answer))
	}
	route("{$}", light, cached(home))
	route("", light, func(*visit) error { return fault.NotFound.Errorf("there is no such page") })
	route("search", light, cached(searchPage))
	route("members", light, cached(membersPage))
	route("members/{id}", light, cached(memberPage))
	route("members/{id}/icon", light, cached(icon))
	route("thesauri/{id}", light, cached(thesaurusPage))
	route("widget", light, cached(widgetPage))
	route("embed", light, cached(embedPage))
	route("embed.js", light, cached(script("embed.js")))
	route("frame.js", light, cached(script("frame.js")))
	route("style.css", light, cached(style))
	route("opensearch.xml", light, cached(openSearch))
	route("search.json", light, cached(searchJSON))
	route("search.csv", heavy, cached(searchCSV))
	route("sources.opml", light, withAddresses(sources))
	route("changes.xml", light, withAddresses(changes))
	route("join", light, joinPage)
	route("scrutari-data.xml", heavy, cached(scrutariData))
	route("scrutari-info.xml", light, cached(scrutariInfo))
	route("json", light, cached(scrutariJSON))
	route("feed/{file}", light, cached(scrutariFeed))
	route("export/{file}", heavy, cached(scrutariExport))
	for file, format := range feedFiles() {
		route(file, light, cached(portalFeed(file, format)))
		all["GET "+SharedPrefix+"{token}/"+file] = s.limited(light, s.sharedFeed(format))
	}
	return all
}

func (s *server) limited(cost int, answer func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A cache must ask each time, so that withdrawing takes effect at once.
		w.Header().Set("Cache-Control", "no-cache")
		err := s.charge(r, cost)
		if err != nil {
			w.Header().Set("Retry-After", "2")
		} else {
			err = answer(w, r)
		}
		if err != nil {
			w.Header().Del("ETag")
			s.site.Fail(w, r, err)
		}
	}
}

func (s *server) charge(r *http.Request, cost int) error {
	if !s.visitors.Take(ration.Household(s.site.Client(r).Address), cost) {
		return fault.Throttled.Errorf("too many requests; try again in a few seconds")
	}
	return nil
}

func (s *server) opened(answer func(*visit) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		const longestQuery = 8 << 10
		if len(r.URL.RawQuery) > longestQuery {
			return fault.Invalid.Errorf("the address is longer than %d bytes", longestQuery)
		}
		p, err := s.site.App.Portals.Open(r.Context(), r.PathValue("name"))
		if err != nil {
			return err
		}
		v := &visit{server: s, Portal: p, ctx: r.Context(), w: w, r: r}
		if err = answer(v); !errors.Is(err, fault.NotFound) || !strings.Contains(r.Header.Get("Accept"), "text/html") {
			return err
		}
		w.Header().Del("ETag")
		v.status = http.StatusNotFound
		return render(v, "missing", struct{}{})
	}
}

// cached answers 304, at no further cost, while the portal has not changed.
func cached(answer func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		v.w.Header().Add("Vary", "Accept-Language")
		if isUnchanged(v.w, v.r, v.build+v.Version()+v.wording().Code+v.URL("")) {
			return nil
		}
		return answer(v)
	}
}

// isUnchanged sets the ETag of a state, and answers 304 if the client has that.
func isUnchanged(w http.ResponseWriter, r *http.Request, state string) bool {
	sum := sha256.Sum256([]byte(state))
	tag := fmt.Sprintf(`"%x"`, sum[:12])
	w.Header().Set("ETag", "W/"+tag) // weak, as the body may be compressed
	if !strings.Contains(r.Header.Get("If-None-Match"), tag) {
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

// Path returns the address of one of the portal's paths, for a link.
func (v *visit) Path(path string) string { return v.site.Path(Prefix + v.Name + "/" + path) }

// URL is Path with a scheme and a host.
func (v *visit) URL(path string) string { return v.site.URL(v.r, Prefix+v.Name+"/"+path) }

func (v *visit) stream(mediaType string, write func() error) error {
	if mediaType != portal.ODSType { // the one that is not text
		mediaType += "; charset=utf-8"
	}
	return v.site.Stream(v.w, v.r, mediaType, write)
}
