// Package miniflux serves the REST API of Miniflux 2.3.5 under /v1, which is
// Sheaf's own API too. A category is a folder, a feed a subscription and an
// entry an item. openapi.yaml describes it.
package miniflux

import (
	_ "embed" // for the description
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

//go:embed openapi.yaml
var description string

// A handler answers a call, unless it returns an error.
type handler func(*call) error

// routes is the whole API.
func routes() map[string]handler {
	return map[string]handler{
		"GET /v1/me":                            getMe,
		"GET /v1/users":                         listUsers,
		"POST /v1/users":                        createUser,
		"GET /v1/users/{user}":                  getUser,
		"PUT /v1/users/{user}":                  updateUser,
		"DELETE /v1/users/{user}":               deleteUser,
		"PUT /v1/users/{user}/mark-all-as-read": markUserRead,
		"GET /v1/api-keys":                      listKeys,
		"POST /v1/api-keys":                     createKey,
		"DELETE /v1/api-keys/{key}":             deleteKey,

		"GET /v1/categories":                             listCategories,
		"POST /v1/categories":                            saveCategory,
		"PUT /v1/categories/{category}":                  saveCategory,
		"DELETE /v1/categories/{category}":               deleteCategory,
		"PUT /v1/categories/{category}/mark-all-as-read": markScopeRead,
		"PUT /v1/categories/{category}/refresh":          refreshScope,
		"GET /v1/categories/{category}/feeds":            listFeeds,
		"GET /v1/categories/{category}/entries":          listEntries,
		"GET /v1/categories/{category}/entries/{entry}":  getEntry,

		"GET /v1/categories/{category}/applicants":                      listApplicants,
		"POST /v1/categories/{category}/applicants/{applicant}/approve": approveApplicant,
		"DELETE /v1/categories/{category}/applicants/{applicant}":       declineApplicant,

		"GET /v1/feeds":                         listFeeds,
		"POST /v1/feeds":                        createFeed,
		"GET /v1/feeds/counters":                getCounters,
		"PUT /v1/feeds/refresh":                 refreshScope,
		"GET /v1/feeds/{feed}":                  getFeed,
		"PUT /v1/feeds/{feed}":                  updateFeed,
		"DELETE /v1/feeds/{feed}":               deleteFeed,
		"PUT /v1/feeds/{feed}/refresh":          refreshFeed,
		"PUT /v1/feeds/{feed}/mark-all-as-read": markScopeRead,
		"GET /v1/feeds/{feed}/icon":             getFeedIcon,
		"GET /v1/feeds/{feed}/entries":          listEntries,
		"GET /v1/feeds/{feed}/entries/{entry}":  getEntry,
		"POST /v1/feeds/{feed}/entries/import":  importEntry,
		"GET /v1/icons/{icon}":                  getIcon,
		"POST /v1/discover":                     discoverFeeds,
		"GET /v1/export":                        exportList,
		"POST /v1/import":                       importList,

		"GET /v1/entries":                       listEntries,
		"PUT /v1/entries":                       markEntries,
		"GET /v1/entries/ids":                   listEntryIDs,
		"GET /v1/entries/{entry}":               getEntry,
		"PUT /v1/entries/{entry}":               updateEntry,
		"PUT /v1/entries/{entry}/bookmark":      toggleStar,
		"PUT /v1/entries/{entry}/star":          toggleStar,
		"POST /v1/entries/{entry}/save":         saveEntry,
		"GET /v1/entries/{entry}/fetch-content": fetchContent,
		"PUT /v1/flush-history":                 flushHistory,
		"DELETE /v1/flush-history":              flushHistory,
		"GET /v1/enclosures/{enclosure}":        getEnclosure,
		"PUT /v1/enclosures/{enclosure}":        updateEnclosure,

		"GET /v1/integrations/status": getIntegrations,
		"GET /v1/version":             getVersion,
	}
}

// DescriptionRoute gives the API's description to anyone.
const DescriptionRoute = "GET /v1/openapi.yaml"

// New returns the handler of /v1/.
func New(s *site.Site) http.Handler {
	mux := http.NewServeMux()
	guard := s.SameOrigin()
	for pattern, handle := range routes() {
		mux.Handle(pattern, authenticated(s, guard, handle))
	}
	mux.HandleFunc(DescriptionRoute, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = io.WriteString(w, description)
	})
	return site.AnyOrigin(mux)
}

func authenticated(s *site.Site, guard *http.CrossOriginProtection, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{site: s, w: w, r: r, ctx: r.Context(), query: r.URL.Query()}
		w.Header().Set("Cache-Control", "no-store")
		err := c.authenticate(guard)
		if err == nil {
			err = handle(c)
		}
		if err != nil {
			c.fail(s.Explain(r, err))
		}
	}
}

func (c *call) authenticate(guard *http.CrossOriginProtection) (err error) {
	if couldBeForm(c.r) && guard.Check(c.r) != nil {
		return fault.Forbidden.Errorf("another site's page asked for this")
	}
	if c.user, err = c.site.Caller(c.r); err == nil {
		c.view, err = newView(c.ctx, c.user)
	}
	return err
}

// couldBeForm reports whether any page could have a browser send the request,
// with a password that the browser remembers. Others need a preflight, which
// does not allow remembered credentials.
func couldBeForm(r *http.Request) bool {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return r.Method == http.MethodPost && r.Header.Get("X-Auth-Token") == "" &&
		slices.Contains([]string{"", "text/plain", "multipart/form-data", "application/x-www-form-urlencoded"}, kind)
}

// Routes lists the patterns of the calls that need an account.
func Routes() []string { return slices.Sorted(maps.Keys(routes())) }
