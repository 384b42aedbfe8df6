package reader

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"path"
)

//go:embed assets
var assetFiles embed.FS

// assets serves the styles, scripts and icons under an address that changes
// when any of them does, so that browsers may keep them for good.
type assets struct {
	version string
	files   map[string][]byte
}

func newAssets() *assets {
	a, sum := &assets{files: map[string][]byte{}}, sha256.New()
	entries, _ := assetFiles.ReadDir("assets") // embedded files can always be read
	for _, entry := range entries {
		a.files[entry.Name()], _ = assetFiles.ReadFile("assets/" + entry.Name())
		sum.Write(a.files[entry.Name()])
	}
	a.version = hex.EncodeToString(sum.Sum(nil)[:6])
	return a
}

func (a *assets) path(name string) string { return "/assets/" + a.version + "/" + name }

func (a *assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	data, ok := a.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// During an upgrade one node may be asked for another's version.
	if w.Header().Set("Cache-Control", "no-store"); r.PathValue("version") == a.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	// Package mime would ask the system, which on Windows may call a script plain text.
	w.Header().Set("Content-Type", map[string]string{
		".css": "text/css; charset=utf-8",
		".js":  "text/javascript; charset=utf-8",
		".png": "image/png",
		".svg": "image/svg+xml",
	}[path.Ext(name)])
	_, _ = w.Write(data)
}

func favicon(v *visit) error { return v.redirect(v.assets.path("icon.png")) }

// manifest makes the reader installable, and a target for a phone's "share".
func manifest(v *visit) error {
	type object = map[string]any
	text, err := json.Marshal(object{
		"name":             "Sheaf",
		"start_url":        v.site.Path("/"),
		"scope":            v.site.Path("/"),
		"display":          "standalone",
		"background_color": "#ffffff",
		"icons": []object{
			{"src": v.site.Path(v.assets.path("icon.svg")), "sizes": "any", "type": "image/svg+xml"},
			{"src": v.site.Path(v.assets.path("icon.png")), "sizes": "512x512", "type": "image/png", "purpose": "any maskable"},
		},
		"share_target": object{"action": v.site.Path("/subscribe"), "method": "GET", "enctype": "application/x-www-form-urlencoded",
			"params": object{"url": "url", "text": "text"}},
	})
	if err == nil {
		v.send("application/manifest+json", text)
	}
	return err
}
