package notify

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strconv"

	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

// AskHub asks a WebSub hub to subscribe a callback to a topic, or to unsubscribe
// it. Success means only that the hub will verify the request.
func (s Speaker) AskHub(ctx context.Context, hub, mode, topic, callback, secret string) error {
	// Hubs of the older drafts refuse a request without hub.verify.
	form := url.Values{"hub.mode": {mode}, "hub.topic": {topic}, "hub.callback": {callback}, "hub.verify": {"async"}}
	if secret != "" {
		form.Set("hub.secret", secret)
	}
	_, err := s.postForm(ctx, hub, form)
	return err
}

// portOf returns an address's port, or its scheme's.
func portOf(u *url.URL) int {
	if port, err := strconv.Atoi(u.Port()); err == nil {
		return port
	} else if u.Scheme == "https" {
		return 443
	}
	return 80
}

// PleaseNotify registers a callback at an rssCloud that takes forms. The cloud
// tests the callback before it answers.
func (s Speaker) PleaseNotify(ctx context.Context, cloud, feedURL string, callback *url.URL) error {
	// Not every cloud knows https-post, and all take port 443 to mean HTTPS.
	protocol := "http-post"
	if callback.Scheme == "https" && portOf(callback) != 443 {
		protocol = "https-post"
	}
	_, err := s.postToCloud(ctx, cloud, "registration", url.Values{
		"notifyProcedure": {""}, "protocol": {protocol}, "url1": {feedURL},
		"domain": {callback.Hostname()}, "port": {strconv.Itoa(portOf(callback))}, "path": {callback.EscapedPath()},
	})
	return err
}

// PleaseNotifyRPC is [Speaker.PleaseNotify] for a cloud that takes a call of a procedure.
func (s Speaker) PleaseNotifyRPC(ctx context.Context, cloud, procedure, feedURL string, callback *url.URL) error {
	result, err := s.send(ctx, cloud, xmlrpc.Call{Method: procedure, Params: []xmlrpc.Value{
		xmlrpc.String("rssCloud.notify"), xmlrpc.Int(portOf(callback)), xmlrpc.String(callback.EscapedPath()), xmlrpc.String("xml-rpc"),
		xmlrpc.Array(xmlrpc.String(feedURL)), xmlrpc.String(callback.Hostname()),
	}})
	if !result.IsTrue() {
		return cmp.Or(err, errors.New("refused the registration"))
	}
	return nil
}
