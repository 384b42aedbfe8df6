package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// requestTime is how long a handler may work.
const requestTime = 2 * time.Minute

// underSubPath takes the sub-path off requests, unless the proxy has done so.
func underSubPath(s *site.Site, next http.Handler) http.Handler {
	if s.Path("") == "" {
		return next
	}
	prefix := strings.TrimRight(s.Public.Path, "/")
	stripped := http.StripPrefix(prefix, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == prefix:
			http.Redirect(w, r, s.Path("/"), http.StatusTemporaryRedirect)
		case strings.HasPrefix(r.URL.Path, prefix+"/"):
			stripped.ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// withOneSlash serves an app that was given the server's address with a final
// slash, and adds its own. Not all follow the redirect that a ServeMux would send.
func withOneSlash(next http.Handler) http.Handler {
	stripped := http.StripPrefix("/", next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "//") {
			stripped.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// compressed offers gzip alone, as the other encoders each hold megabytes.
func compressed(next http.Handler) http.Handler {
	wrap, _ := gzhttp.NewWrapper(gzhttp.EnableZstd(false)) // the options are constant
	return wrap(next)
}

// guarded limits a request's size and time, survives its panic, and counts and logs it.
func guarded(s *site.Site, m *meter, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		r = r.WithContext(ctx)
		site.LimitBody(w, r)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// With no-referrer a form's Origin would be null, and refused over plain HTTP.
		w.Header().Set("Referrer-Policy", "same-origin")
		reply := &recorder{ResponseWriter: w, base: s.Path("")}
		defer func() {
			if cause := recover(); cause != nil {
				reply.recover(s, r, cause)
			}
			// The route stands for the address, which may hold a token or a search.
			o, took := outcome{r.Pattern, cmp.Or(reply.status, http.StatusOK)}, time.Since(began)
			m.add(o, took)
			if s.Log.Enabled(ctx, slog.LevelDebug) {
				s.Log.Debug("request", "method", r.Method, "route", o.route, "status", o.status, "took", took, "client", s.Client(r).Address)
			}
		}()
		next.ServeHTTP(reply, r)
	})
}

// A recorder notes a reply's status.
type recorder struct {
	http.ResponseWriter
	base   string
	status int
}

func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *recorder) WriteHeader(status int) {
	// A ServeMux tidies paths with redirects that know of no sub-path.
	if to := w.Header().Get("Location"); strings.HasPrefix(to, "/") && !strings.HasPrefix(to, w.base+"/") {
		w.Header().Set("Location", w.base+to)
	}
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(p)
}

func (w *recorder) recover(s *site.Site, r *http.Request, cause any) {
	if cause != any(http.ErrAbortHandler) {
		status, message := s.Explain(r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		if w.status == 0 {
			http.Error(w, message, status)
			return
		}
	}
	panic(http.ErrAbortHandler) // so that half a reply is not taken for a whole one
}
