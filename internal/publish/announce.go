package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/internal/atomicfile"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// A Protocol is a way to announce changes.
type Protocol string

// The protocols.
const (
	IndexNow Protocol = "IndexNow"
	WebSub   Protocol = "WebSub"
	RSSCloud Protocol = "rssCloud"
	Ping     Protocol = "ping"
)

// A Service is an address that takes announcements.
type Service struct {
	Protocol Protocol
	Endpoint string
}

// String names the service without a password or a query, which may be secrets.
func (s Service) String() string {
	endpoint, query, ok := strings.Cut(fetch.Redact(s.Endpoint), "?")
	if ok { // it may be all that tells two services apart
		endpoint += fmt.Sprintf("?#%04x", uint16(xxhash.Sum64String(query)))
	}
	return string(s.Protocol) + " " + endpoint
}

// News is what there is to tell of a site.
type News struct {
	Base  survey.Base
	Title string
	// Pages and Feeds are the addresses that changed.
	Pages, Feeds []string
	// RSS are those of the Feeds that may name an rssCloud.
	RSS []string
}

// An Answer is how one request to a service went.
type Answer struct {
	Service Service
	// Subject says what was announced. It is empty if there was no news.
	Subject string
	Message string
	Err     error
}

// An Announcer tells services of changes.
type Announcer struct {
	Speaker     notify.Speaker
	Services    []Service
	IndexNowKey string
	// DryRun sends nothing.
	DryRun bool
	// Answered hears of each request.
	Answered func(Answer)
}

// Announce tells every service the same news.
func (a Announcer) Announce(ctx context.Context, news News) {
	for _, service := range a.Services {
		a.tell(ctx, service, news)
	}
}

// CatchUp tells each service of the changes that it has not taken yet, which
// for a new one are those of the last run that had any, and saves how far each got.
func (a Announcer) CatchUp(ctx context.Context, s *state.State, stateFile string) error {
	before := maps.Clone(s.Due)
	for _, service := range a.Services {
		due, known := s.Due[service.String()]
		if !known {
			due = state.Change{Revision: s.Revision}
		}
		news, changes := newsFrom(s, due)
		if taken, ok := a.tell(ctx, service, news); ok {
			due = state.Change{Revision: s.Revision + 1}
		} else if taken > 0 {
			due = changes[taken]
		}
		s.Due[service.String()] = due
	}
	if a.DryRun || maps.Equal(before, s.Due) {
		return nil
	}
	return atomicfile.Write(stateFile, s.Write)
}

func newsFrom(s *state.State, due state.Change) (News, []state.Change) {
	news, changes := News{Base: s.Base, Title: s.Title}, s.From(due)
	for _, change := range changes {
		news.Pages = append(news.Pages, string(s.Base)+change.Path)
	}
	for _, kind := range feedKinds {
		if file, ok := s.Files[kind.name(0)]; ok && file.Revision >= due.Revision {
			news.Feeds = append(news.Feeds, s.Base.File(kind.name(0)))
		}
	}
	if rss := s.Base.File(rssName); slices.Contains(news.Feeds, rss) {
		news.RSS = []string{rss}
	}
	return news, changes
}

// A message is one request, which tells of so many pages by their addresses.
type message struct {
	subject string
	pages   int
	send    func() (string, error)
}

// tell stops at the first failure. It returns how many pages the service has
// taken, and whether that is all the news.
func (a Announcer) tell(ctx context.Context, service Service, news News) (taken int, ok bool) {
	messages := a.messages(ctx, service, news)
	if len(messages) == 0 {
		a.Answered(Answer{Service: service})
	}
	for _, m := range messages {
		answer := Answer{Service: service, Subject: m.subject, Message: "not sent in a dry run"}
		if !a.DryRun {
			answer.Message, answer.Err = m.send()
		}
		if a.Answered(answer); answer.Err != nil {
			return taken, false
		}
		taken += m.pages
	}
	return taken, true
}

func (a Announcer) messages(ctx context.Context, service Service, news News) (messages []message) {
	add := func(subject string, pages int, send func() (string, error)) {
		messages = append(messages, message{subject, pages, send})
	}
	switch at := service.Endpoint; {
	case service.Protocol == IndexNow:
		site, _ := url.Parse(string(news.Base)) // a Base is well-formed
		for batch := range slices.Chunk(news.Pages, notify.MaxSubmission) {
			add(Count(len(batch), "address", "addresses"), len(batch), func() (string, error) {
				return a.Speaker.Submit(ctx, at, notify.Submission{
					Host: site.Host, Key: a.IndexNowKey, KeyLocation: news.Base.File(a.IndexNowKey + ".txt"), URLs: batch,
				})
			})
		}
	case service.Protocol == WebSub:
		for _, topic := range news.Feeds {
			add(topic, 0, func() (string, error) { return a.Speaker.Publish(ctx, at, topic) })
		}
	case service.Protocol == RSSCloud:
		for _, rss := range news.RSS {
			add(rss, 0, func() (string, error) { return a.Speaker.PingCloud(ctx, at, rss) })
		}
	case service.Protocol == Ping && len(news.Pages)+len(news.Feeds) > 0:
		named := cmp.Or(slices.Concat(news.RSS, news.Feeds)...) // ping servers date from RSS
		add(string(news.Base), 0, func() (string, error) {
			return a.Speaker.Ping(ctx, at, notify.Weblog{Name: news.Title, URL: string(news.Base), Feed: named})
		})
	}
	return messages
}

// Count returns a number and its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
