package site

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// IconPath is where apps find icons, by their [app.IconNames].
const IconPath = "/feed-icon/"

// ImagePolicy is the Content-Security-Policy of another site's image. An SVG
// opened by itself is a document, so it gets a sandbox.
const ImagePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"

// WriteJSON answers with a value. A failure to send it concerns only the client.
func WriteJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	_ = out.Encode(body)
}

// Stream sends a body that is made as it goes. After a failure the connection is
// cut, so that a part is never taken for the whole: the error is always nil.
func (s *Site) Stream(w http.ResponseWriter, r *http.Request, mediaType string, write func() error) error {
	w.Header().Set("Content-Type", mediaType)
	if err := write(); err != nil {
		s.Explain(r, err) // which logs it
		panic(http.ErrAbortHandler)
	}
	return nil
}

// AnyOrigin lets clients that are web pages call an API with credentials of their own.
func AnyOrigin(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE, OPTIONS")
		w.Header().Set("Access-Control-Allow-Headers", "X-Auth-Token, Authorization, Content-Type, Accept")
		w.Header().Set("Access-Control-Max-Age", "3600")
		w.WriteHeader(http.StatusNoContent)
	}
}

// UnixTime keeps a client's number of seconds within the years that can be stored and written.
func UnixTime(seconds int64) time.Time { return time.Unix(min(seconds, store.Never().Unix()), 0) }
