package push_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web"
)

func TestTheReaderSaysWhatIsPushed(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	b := browser.Start(t) // after the server, so that it stops first
	h, pushed := r.pushed(entry("first"))
	h.deliver(h.feed(entry("second")))
	broken := r.newHub()
	broken.handle("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	r.blog.serve("/other", broken.feed(entry("third")))
	polled := r.subscribe("/other")
	r.after(time.Hour)

	token, err := r.user.AddLink(t.Context())
	r.check(err)
	b.Open(web.SignInLink(r.URL, token))
	b.Open(r.URL + "/health")
	b.See(".health", "Pushed")
	b.See(".health", "it is pushed")
	b.Shot("push-health")
	b.Open(fmt.Sprint(r.URL, "/feed/", pushed, "/settings"))
	b.See(".facts", "From the WebSub hub 127.0.0.1")
	b.Shot("push-feed")
	b.Open(fmt.Sprint(r.URL, "/feed/", polled, "/settings"))
	b.See(".facts", "502 Bad Gateway")
	b.Shot("push-failing")
}
