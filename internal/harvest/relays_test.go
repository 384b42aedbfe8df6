package harvest

import (
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

func TestACloudsAddress(t *testing.T) {
	for cloud, want := range map[feed.Cloud]string{
		{Domain: "example.org", Port: 80, Path: "/?rsscloud=notify", Protocol: "http-post"}: "http://example.org/?rsscloud=notify",
		{Domain: "example.org", Port: 443, Path: "/pleaseNotify", Protocol: "HTTP-POST"}:    "https://example.org/pleaseNotify",
		{Domain: "example.org", Port: 8443, Path: "notify", Protocol: "https-post"}:         "https://example.org:8443/notify",
		{Domain: "example.org", Path: "/notify", Protocol: "https-post"}:                    "https://example.org/notify",
		{Domain: "example.org", Path: "/RPC2", Protocol: "xml-rpc"}:                         "http://example.org/RPC2",
		{Port: 80, Path: "/RPC2", Protocol: "xml-rpc"}:                                      "",
	} {
		got := ""
		for _, relay := range relaysOf(store.Origin{}, "https://example.org/feed", nil, &feed.Head{Cloud: &cloud}) {
			got += relay.URL
		}
		if got != want {
			t.Errorf("%+v is at %q, want %q", cloud, got, want)
		}
	}
}
