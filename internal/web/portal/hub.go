package portal

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/hub"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// hubRequest takes a WebSub request about the first page of one of the portal's feeds.
func hubRequest(v *visit) error {
	if err := v.r.ParseForm(); err != nil {
		return fault.Invalid.Errorf("the form cannot be read: %w", err)
	}
	form := v.r.PostForm
	if !form.Has("hub.topic") {
		return fault.Invalid.Errorf("this hub takes a form with hub.mode, hub.topic and hub.callback; it needs no pings")
	}
	address, a, ok := splitTopic(form.Get("hub.topic"))
	self := v.URL(path.Base(address))
	if !ok || !identity.SameLink(address, self) {
		return fault.NotFound.Errorf("this hub serves only the first pages of %s, feed.rss and feed.json", v.URL("feed.atom"))
	}
	topic := hub.Topic{Portal: v.Name, URL: self + a.OnPage(1)}
	var err error
	if topic.Edition, err = Render(v.ctx, v.Portal, topic.URL); err != nil {
		return err
	}
	if err := v.site.App.Hub.Request(v.ctx, topic, form); err != nil {
		return err
	}
	v.w.WriteHeader(http.StatusAccepted)
	return nil
}

// splitTopic reports whether a topic has the form of a feed's first page.
func splitTopic(topic string) (address string, a asking, ok bool) {
	address, query, _ := strings.Cut(topic, "?")
	_, badAddress := url.Parse(topic)
	given, badQuery := url.ParseQuery(query)
	a = askingOf(given)
	return address, a, badAddress == nil && badQuery == nil && a.Page() == 1 && feedFiles()[path.Base(address)] != ""
}

// Render is the [hub.Render] of portals' feeds.
func Render(ctx context.Context, p *portal.Portal, topic string) (store.Edition, error) {
	address, a, _ := splitTopic(topic)
	doc, err := (&visit{Portal: p, ctx: ctx}).feed(address, a)
	if err != nil {
		return store.Edition{}, err
	}
	var body bytes.Buffer
	format := feedFiles()[path.Base(address)]
	_, err = sheaf.Write(&body, format, doc.Events())
	return store.Edition{MediaType: format.MediaType() + "; charset=utf-8", Body: body.Bytes()}, err
}
