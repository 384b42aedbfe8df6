package site

import (
	"io"
	"net/http"
)

// The most bytes in a request's body.
const (
	maxBody   = 1 << 20
	maxUpload = 64 << 20
)

// A limitedBody keeps hold of what it limits, so that the limit can be raised.
type limitedBody struct {
	io.ReadCloser
	whole io.ReadCloser
}

// LimitBody holds a request's body to the size of a form.
func LimitBody(w http.ResponseWriter, r *http.Request) { Limit(w, r, maxBody) }

// AllowUpload raises that limit to the size of a file. Call it once the sender
// is authenticated, and before reading.
func AllowUpload(w http.ResponseWriter, r *http.Request) { Limit(w, r, maxUpload) }

// Limit sets another limit, before reading.
func Limit(w http.ResponseWriter, r *http.Request, n int64) {
	whole := r.Body
	if limited, ok := whole.(limitedBody); ok {
		whole = limited.whole
	}
	r.Body = limitedBody{http.MaxBytesReader(w, whole, n), whole}
}
