package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/publish"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// serviceFlags name those who are told of changes. None has a default.
type serviceFlags struct {
	IndexNow    []string `name:"indexnow" sep:"none" help:"An IndexNow endpoint, such as https://api.indexnow.org/indexnow." placeholder:"URL"`
	IndexNowKey string   `name:"indexnow-key" env:"SHEAF_INDEXNOW_KEY" help:"The site's IndexNow key, for which publish writes KEY.txt." placeholder:"KEY"`
	Hub         []string `sep:"none" help:"A WebSub hub, which publish names in the feeds." placeholder:"URL"`
	Cloud       string   `help:"An rssCloud's /ping or /RPC2 address; publish names the cloud in feed.rss." placeholder:"URL"`
	Ping        []string `sep:"none" help:"A weblogUpdates ping server." placeholder:"URL"`
}

// announcer checks the flags. To announce, they must name a service.
func (f *serviceFlags) announcer(client *fetch.Client, announcing bool) (publish.Announcer, error) {
	a := publish.Announcer{Speaker: notify.Speaker{Client: client}, IndexNowKey: f.IndexNowKey}
	add := func(protocol publish.Protocol, endpoints ...string) {
		for _, endpoint := range endpoints {
			if endpoint != "" {
				a.Services = append(a.Services, publish.Service{Protocol: protocol, Endpoint: endpoint})
			}
		}
	}
	// Hubs go first, since readers are waiting on them.
	add(publish.WebSub, f.Hub...)
	add(publish.RSSCloud, f.Cloud)
	add(publish.Ping, f.Ping...)
	add(publish.IndexNow, f.IndexNow...)
	for _, service := range a.Services {
		if _, err := fetch.ParseURL(service.Endpoint); err != nil {
			return a, fmt.Errorf("%s: %w", service, err)
		}
	}
	if err := notify.CheckKey(f.IndexNowKey); err != nil && (f.IndexNowKey != "" || len(f.IndexNow) > 0) {
		return a, fmt.Errorf("%w: choose one and keep it, such as --indexnow-key %s", err, rand.Text())
	}
	if announcing && len(a.Services) == 0 {
		return a, errors.New("name whom to tell, with --indexnow, --hub, --cloud or --ping")
	}
	return a, nil
}

type announceCmd struct {
	URLs     []string     `arg:"" optional:"" name:"url" help:"Pages to announce, instead of the changes that publish recorded."`
	Feed     []string     `sep:"none" help:"A feed to announce, likewise." placeholder:"URL"`
	BaseURL  string       `help:"The site of those pages and feeds (default: their host)." placeholder:"URL"`
	Title    string       `help:"Its name, for ping servers." placeholder:"TEXT"`
	State    string       `help:"The state that publish wrote (default: .sheaf-state)." placeholder:"FILE"`
	DryRun   bool         `short:"n" help:"Report what would be sent, and send nothing."`
	Services serviceFlags `embed:"" group:"Services"`
}

func (c *announceCmd) Run(ctx context.Context, con *console) error {
	announcer, err := c.Services.announcer(newOpener(con).client(), true)
	if err != nil {
		return usageError{err}
	}
	announcer.DryRun = c.DryRun
	if len(c.URLs)+len(c.Feed) > 0 {
		news, err := c.news()
		if err != nil {
			return usageError{err}
		}
		return reportAnswers(con, &announcer, func() error { announcer.Announce(ctx, news); return nil })
	}
	file := cmp.Or(c.State, defaultState)
	recorded, err := state.Load(file)
	if err != nil {
		return err
	} else if recorded.Revision == 0 {
		return fmt.Errorf(`there is no state in %s: run "sheaf publish" here first, or name the addresses to announce`, file)
	}
	return reportAnswers(con, &announcer, func() error { return announcer.CatchUp(ctx, recorded, file) })
}

// news returns what the arguments say has changed.
func (c *announceCmd) news() (news publish.News, err error) {
	if len(c.Feed) == 0 && (len(c.Services.Hub) > 0 || c.Services.Cloud != "") {
		return news, errors.New("hubs and clouds are told of feeds: name one with --feed")
	}
	first, err := fetch.ParseURL(append(c.URLs, c.Feed...)[0])
	if err != nil {
		return news, err
	}
	for _, address := range c.Feed {
		if _, err := fetch.ParseURL(address); err != nil {
			return news, fmt.Errorf("--feed: %w", err)
		}
	}
	if news.Base, err = survey.ParseBase(cmp.Or(c.BaseURL, first.Scheme+"://"+first.Host)); err != nil {
		return news, fmt.Errorf("--base-url: %w", err)
	}
	news.Title, news.Feeds, news.RSS = cmp.Or(c.Title, news.Base.Host()), c.Feed, c.Feed
	for _, ref := range c.URLs {
		address, onSite := news.Base.Resolve(ref)
		if !onSite {
			return news, fmt.Errorf("%s is not under %s: announce one site at a time", fetch.Redact(ref), news.Base)
		}
		news.Pages = append(news.Pages, address)
	}
	return news, nil
}

// reportAnswers prints each answer that announce gets, and fails if any is a failure.
func reportAnswers(con *console, a *publish.Announcer, announce func() error) error {
	var failure, writeErr error
	a.Answered = func(answer publish.Answer) {
		switch {
		case answer.Err != nil:
			con.warn(fmt.Sprintf("%s: %s: %v", answer.Service, answer.Subject, answer.Err))
			failure = errReported
		case answer.Subject == "":
			_, writeErr = fmt.Fprintf(con.out, "%s: nothing new\n", answer.Service)
		default:
			_, writeErr = fmt.Fprintf(con.out, "%s: %s: %s\n", answer.Service, answer.Subject, answer.Message)
		}
	}
	err := announce()
	return cmp.Or(err, failure, writeErr)
}
