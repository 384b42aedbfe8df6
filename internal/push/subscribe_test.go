package push

import (
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

func TestASecretIsSentInTheClearOnlyIfTheFeedIsToo(t *testing.T) {
	for _, tt := range []struct {
		feed, hub string
		secret    bool
	}{
		{"https", "https", true},
		{"http", "https", true},
		{"http", "http", true},
		{"https", "http", false},
	} {
		p := store.Push{Origin: store.Origin{URL: tt.feed + "://example.org/feed"}, Wanted: true}
		p.Relays = []store.Relay{{Protocol: store.WebSub, URL: tt.hub + "://hub.example.org/", Topic: p.Origin.URL}}
		advance(&p, "https://sheaf.example.org/push/", time.Unix(1, 0))
		if p.Asked != subscribe || (p.Secret != "") != tt.secret {
			t.Errorf("a feed on %s with a hub on %s asks to %q with the secret %q", tt.feed, tt.hub, p.Asked, p.Secret)
		}
	}
}
