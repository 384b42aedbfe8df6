package notify

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// isRPC reports whether a cloud's address is the one that by custom speaks XML-RPC.
func isRPC(u *url.URL) bool { return strings.HasSuffix(u.Path, "/RPC2") }

// Cloud returns the element that sends subscribers to the rssCloud which takes
// pings at an address, or nil if that is not one of the customary two.
func Cloud(ping string) *feed.Cloud {
	u, err := fetch.ParseURL(ping)
	if err != nil {
		return nil
	}
	cloud := &feed.Cloud{Domain: u.Hostname(), Port: portOf(u)}
	switch folder, isForm := strings.CutSuffix(u.Path, "/ping"); {
	case isForm:
		cloud.Path, cloud.Protocol = folder+"/pleaseNotify", "http-post"
	case isRPC(u):
		cloud.Path, cloud.Protocol, cloud.Procedure = u.Path, "xml-rpc", "rssCloud.pleaseNotify"
	default:
		return nil
	}
	return cloud
}

// PingCloud tells an rssCloud that a feed has changed.
func (s Speaker) PingCloud(ctx context.Context, endpoint, feedURL string) (string, error) {
	if u, err := fetch.ParseURL(endpoint); err == nil && isRPC(u) {
		result, err := s.Call(ctx, endpoint, "rssCloud.ping", feedURL)
		if err == nil && !result.IsTrue() {
			err = errRefused
		}
		return "accepted", err
	}
	return s.postToCloud(ctx, endpoint, "ping", url.Values{"url": {feedURL}})
}

// postToCloud posts a form, which is called what. The verdict is in the answer's body.
func (s Speaker) postToCloud(ctx context.Context, endpoint, what string, form url.Values) (string, error) {
	reply, err := s.postForm(ctx, endpoint, form)
	if err != nil {
		return "", err
	}
	var result struct {
		Success string `xml:"success,attr"`
		Message string `xml:"msg,attr"`
	}
	decoder := xml.NewDecoder(reply.body)
	decoder.CharsetReader = charset.NewReaderLabel
	if decoder.Decode(&result) != nil || result.Success == "" {
		return "", fmt.Errorf("answered %s, but not as an rssCloud does", reply)
	}
	if result.Success != "true" {
		return "", fmt.Errorf("refused the %s: %s", what, Quotable(result.Message))
	}
	return cmp.Or(Quotable(result.Message), "accepted"), nil
}
