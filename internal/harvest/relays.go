package harvest

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// maxHubs is how many of a feed's hubs are tried.
const maxHubs = 3

// relaysOf returns the hubs and the cloud that a feed from an address names,
// best first, as far as they may be told of it.
func relaysOf(origin store.Origin, address string, header http.Header, head *feed.Head) (relays []store.Relay) {
	from, err := fetch.ParseURL(address)
	if err != nil || origin.HasCredentials() {
		return nil
	}
	// Link headers come first. The topic is the feed's own name for itself.
	links := fetch.HeaderLinks(header, from)
	hubs, self := hrefs(links, feed.RelHub), head.Self
	if len(hubs) == 0 {
		hubs = hrefs(head.Links, feed.RelHub)
	} else if selves := hrefs(links, feed.RelSelf); len(selves) > 0 {
		self = selves[0]
	}
	for _, hub := range hubs[:min(len(hubs), maxHubs)] {
		relays = append(relays, store.Relay{Protocol: store.WebSub, URL: hub, Topic: cmp.Or(self, address)})
	}
	if head.Cloud != nil {
		// A cloud fetches what it is given, and some want the feed's own spelling of it.
		if !identity.SameLink(self, address) {
			self = address
		}
		relays = append(relays, cloudRelay(head.Cloud, self))
	}
	return slices.DeleteFunc(relays, func(r store.Relay) bool { return !mayTell(r, from) })
}

func hrefs(links []feed.Link, rel string) (found []string) {
	for _, l := range links {
		if l.Rel == rel && !slices.Contains(found, l.Href) {
			found = append(found, l.Href)
		}
	}
	return found
}

// cloudRelay returns the zero Relay for a cloud that speaks SOAP.
func cloudRelay(c *feed.Cloud, topic string) store.Relay {
	r, scheme, port := store.Relay{Topic: topic}, "http", c.Port
	switch strings.ToLower(c.Protocol) {
	case "https-post":
		scheme, port = "https", cmp.Or(port, 443)
		fallthrough
	case string(store.CloudPost):
		r.Protocol = store.CloudPost
	case string(store.CloudRPC):
		r.Protocol, r.Procedure = store.CloudRPC, line(cmp.Or(c.Procedure, "rssCloud.pleaseNotify"))
	default:
		return store.Relay{}
	}
	if port == 443 {
		scheme = "https"
	}
	host := fetch.Host(&url.URL{Scheme: scheme, Host: net.JoinHostPort(c.Domain, strconv.Itoa(cmp.Or(port, 80)))})
	r.URL = scheme + "://" + host + "/" + strings.TrimPrefix(c.Path, "/")
	return r
}

// mayTell reports whether a relay is well formed, and may learn the topic of a
// feed from an address. Many a private feed has a key in its address, repeats
// that as its own link, and names the public hub that its software always does.
func mayTell(r store.Relay, from *url.URL) bool {
	relay, errRelay := fetch.ParseURL(r.URL)
	topic, errTopic := fetch.ParseURL(r.Topic)
	if errRelay != nil || errTopic != nil || topic.User != nil || max(len(r.URL), len(r.Topic)) > maxLine {
		return false
	}
	values, words := uri.Keys(topic)
	return len(values)+len(words) == 0 || fetch.SharesSecrets(from.String(), relay.String())
}

// A pushMemo tells whether a source's relay keeps its promise.
type pushMemo struct {
	// Heard is the relay's latest news as of the last poll.
	Heard time.Time `json:"heard,omitzero"`
	// Missed says that a poll has found an entry of which the relay had said nothing.
	Missed bool `json:"missed,omitzero"`
}

// learn takes in a poll that has or has not found new entries.
func (m *pushMemo) learn(p store.Pushing, now time.Time, found bool) {
	m.Missed = p.Live(now) && p.HeardAt.Equal(m.Heard) && (found || m.Missed)
	m.Heard = p.HeardAt
}

// next is [rhythm.next], put off for as long as a relay can be relied on.
func (m memo) next(p store.Pushing, now time.Time, jitter float64) (time.Time, string) {
	due, reason := m.Rhythm.next(now, jitter)
	later, _ := m.Rhythm.after(now, maxInterval, "", jitter)
	switch {
	case !p.Live(now):
		return due, reason
	case m.Push.Missed:
		return due, "an entry was not pushed, so it is polled as usual"
	case p.EndsAt.Before(due):
		later = due
	case p.EndsAt.Before(later):
		later = p.EndsAt
	}
	return later, "it is pushed, so this is only a check"
}
