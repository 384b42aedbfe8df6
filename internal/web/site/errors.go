package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// statusAbandoned is for the log alone: the client has gone.
const statusAbandoned = 499

// Explain returns the status for an error, and words that are fit to show. An
// error that is the server's own is logged, and its text withheld.
func (s *Site) Explain(r *http.Request, err error) (status int, message string) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		size, unit := tooLarge.Limit>>20, "MB"
		if size == 0 {
			size, unit = tooLarge.Limit>>10, "KB"
		}
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than %d %s", size, unit)
	}
	switch kind, _ := errors.AsType[fault.Kind](err); {
	case errors.Is(r.Context().Err(), context.Canceled):
		return statusAbandoned, "the request was abandoned"
	case kind == fault.Invalid:
		return http.StatusBadRequest, err.Error()
	case kind == fault.Unauthorized:
		return http.StatusUnauthorized, err.Error()
	case kind == fault.Forbidden:
		return http.StatusForbidden, err.Error()
	case kind == fault.NotFound:
		return http.StatusNotFound, err.Error()
	case kind == fault.Conflict:
		return http.StatusConflict, err.Error()
	case kind == fault.Unreadable:
		return http.StatusUnprocessableEntity, err.Error()
	case kind == fault.Throttled:
		return http.StatusTooManyRequests, err.Error()
	case r.Context().Err() != nil, kind == "" && errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusServiceUnavailable, "the request took too long"
	case kind == fault.Unavailable:
		s.Log.Error("request failed", "route", r.Pattern, "error", err)
		return http.StatusServiceUnavailable, err.Error()
	}
	s.Log.Error("request failed", "route", r.Pattern, "error", err)
	return http.StatusInternalServerError, "something went wrong on the server; its log has the cause"
}

// Fail answers with an error as plain text.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	status, message := s.Explain(r, err)
	http.Error(w, message, status)
}
