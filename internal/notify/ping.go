package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

// A Weblog is a site as ping servers know it. Feed may be empty.
type Weblog struct{ Name, URL, Feed string }

var errRefused = errors.New("refused the ping")

// Ping tells a weblogUpdates server that a site has changed. One that does not
// take the extended call, which names the feed, gets the plain one.
func (s Speaker) Ping(ctx context.Context, endpoint string, site Weblog) (string, error) {
	name := fmt.Sprintf("%.1024s", site.Name)
	if site.Feed != "" {
		message, err := s.ping(ctx, endpoint, "weblogUpdates.extendedPing", name, site.URL, site.URL, site.Feed)
		if !mayNotKnowMethod(err) {
			return message, err
		}
	}
	return s.ping(ctx, endpoint, "weblogUpdates.ping", name, site.URL)
}

// mayNotKnowMethod is true of a fault, and of the ways in which servers without faults refuse a call.
func mayNotKnowMethod(err error) bool {
	statuses := []int{http.StatusBadRequest, http.StatusInternalServerError, http.StatusNotImplemented}
	return errors.Is(err, errRefused) || errors.As(err, new(*xmlrpc.Fault)) || slices.Contains(statuses, fetch.Status(err))
}

func (s Speaker) ping(ctx context.Context, endpoint, method string, params ...string) (string, error) {
	result, err := s.Call(ctx, endpoint, method, params...)
	message := Quotable(result.Member("message").Text)
	switch failed := result.Member("flerror"); {
	case err != nil:
	case failed.Text == "":
		err = errors.New("answered, but not as a ping server does")
	case failed.IsTrue():
		err = fmt.Errorf("%w: %s", errRefused, message)
	}
	return cmp.Or(message, "accepted"), err
}
