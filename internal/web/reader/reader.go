// Package reader is the pages in which people read: sources, a list and an
// entry side by side, and the forms around them.
//
// Every page is HTML made here, and every change a form that is posted. The
// scripts in assets only spare page loads: they ask for one pane of the same
// address with ?pane=, and post the same forms.
package reader

import (
	"maps"
	"net/http"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// policy lets a page load nothing from elsewhere by itself. Audio, video and
// frames wait for a click.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; " +
	"media-src http: https:; frame-src http: https:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type reader struct {
	site      *site.Site
	assets    *assets
	templates templates
}

// A handler answers a visit, or returns the error to be shown instead.
type handler func(*visit) error

// New returns the reader's handler. The caller guards it against cross-origin requests.
func New(s *site.Site) http.Handler {
	rd := &reader{site: s, assets: newAssets()}
	rd.templates = parseTemplates(s, rd.assets)

	mux := http.NewServeMux()
	for pattern, h := range openRoutes() {
		mux.Handle(pattern, rd.serve(h))
	}
	mux.Handle(assetRoute, rd.assets)
	for pattern, h := range routes() {
		mux.Handle(pattern, rd.serve(signedIn(h)))
	}
	return mux
}

// Routes lists the patterns that need a session.
func Routes() []string { return slices.Sorted(maps.Keys(routes())) }

// OpenRoutes lists the others.
func OpenRoutes() []string { return append(slices.Sorted(maps.Keys(openRoutes())), assetRoute) }

const assetRoute = "GET /assets/{version}/{name}"

func openRoutes() map[string]handler {
	return map[string]handler{
		"GET /sign-in":              signInPage,
		"POST /sign-in":             form(signIn, signInPage),
		"POST /sign-out":            signOut,
		"GET /manifest.webmanifest": manifest,
		"GET /favicon.ico":          favicon,
		"/":                         noPage,
	}
}

// routes are the addresses that need a session.
func routes() map[string]handler {
	all := map[string]handler{
		"GET /sources":   sourcesPage,
		"GET /icon/{id}": icon,
		"GET /image":     image,

		"POST /entry/{id}/mark":      markEntry,
		"POST /entry/{id}/tags":      tagEntry,
		"POST /entry/{id}/played":    savePlayed,
		"POST /entry/{id}/full-text": fetchFullText,
		"POST /undo":                 undoReading,
		"POST /refresh":              refresh,
		"POST /preferences":          savePreferences,
		"POST /saved":                saveSearch,
		"POST /saved/{id}/edit":      saveSearch,
		"POST /saved/{id}/delete":    deleteSearch,
		"POST /tag/delete":           deleteTag,

		"GET /subscribe":               subscribePage,
		"GET /subscribe/preview":       subscribePage,
		"POST /subscribe/preview":      form(previewSubscription, subscribePage),
		"POST /subscribe":              form(subscribe, subscribePage),
		"GET /health":                  healthPage,
		"GET /feed/{id}/settings":      feedPage,
		"POST /feed/{id}/settings":     form(editFeed, feedPage),
		"GET /feed/{id}/check":         feedPage,
		"POST /feed/{id}/check":        form(checkFeed, feedPage),
		"POST /feed/{id}/delete":       unsubscribe,
		"GET /folder/settings":         folderPage,
		"POST /folder/settings":        form(editFolder, folderPage),
		"POST /folder/delete":          form(deleteFolder, folderPage),
		"GET /rules":                   rulesPage,
		"POST /rules":                  form(addRule, rulesPage),
		"POST /rules/{id}/delete":      deleteRule,
		"GET /publishing":              publishingPage,
		"POST /shares":                 form(addShare, publishingPage),
		"POST /shares/delete":          deleteShare,
		"GET /portal/{id}":             portalPage,
		"POST /portal/{id}":            form(editPortal, portalPage),
		"POST /portal/{id}/approve":    approveApplicant,
		"POST /portal/{id}/decline":    declineApplicants,
		"GET /transfer":                transferPage,
		"GET /transfer/feeds.opml":     exportFeeds,
		"GET /transfer/marks.jsonl.gz": exportMarks,
		"POST /transfer/feeds":         form(importFeeds, transferPage),
		"POST /transfer/marks":         form(importMarks, transferPage),
		"GET /settings":                settingsPage,
		"POST /settings/password":      form(changePassword, settingsPage),
		"POST /settings/zone":          form(setZone, settingsPage),
		"GET /keys":                    settingsPage,
		"POST /keys":                   form(createKey, settingsPage),
		"POST /keys/{id}/delete":       deleteKey,
		"POST /sessions/{id}/delete":   endSession,
		"GET /accounts":                accountsPage,
		"POST /accounts":               form(createAccount, accountsPage),
		"POST /accounts/{id}/edit":     form(editAccount, accountsPage),
		"POST /accounts/{id}/delete":   form(deleteAccount, accountsPage),
	}
	for path, find := range lists() {
		all["GET "+path], all["POST "+path] = withList(find, readingPage), withList(find, readAll)
	}
	return all
}

func (rd *reader) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-DNS-Prefetch-Control", "off")
		v := &visit{reader: rd, w: w, r: r, ctx: r.Context(), status: http.StatusOK}
		if err := h(v); err != nil {
			v.fail(err)
		}
	}
}
