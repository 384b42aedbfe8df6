package cli

import (
	"context"
	"fmt"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

type scrapeCmd struct {
	To        formatFlag    `default:"rss" placeholder:"FORMAT" help:"Any format of convert (default: rss)."`
	Base      string        `placeholder:"URL" help:"The page's address, against which its links resolve."`
	Selectors selectorFlags `embed:"" group:"CSS selectors, each found automatically if left out"`
	Doc       string        `arg:"" help:"A page: a file, a URL, or - for standard input."`
}

// selectorFlags converts to [page.Selectors].
type selectorFlags struct {
	Item    string `placeholder:"CSS" help:"Each item."`
	Title   string `placeholder:"CSS" help:"Its title, within an item."`
	Link    string `placeholder:"CSS" help:"Its link."`
	Date    string `placeholder:"CSS" help:"Its date."`
	Summary string `placeholder:"CSS" help:"Its summary."`
}

func (c *scrapeCmd) Run(con *console) error {
	if err := page.Selectors(c.Selectors).Check(); err != nil {
		return usageError{err}
	}
	list, err := c.scrape(context.Background(), newOpener(con))
	if err != nil {
		return fmt.Errorf("%s: %w", fetch.Redact(c.Doc), err)
	}
	if list.Link == "" {
		con.warn("the page's address is unknown, so relative links stay as written; --base supplies it")
	}
	// What the format derives needs no word here: a page never has it.
	losses, err := sheaf.Write(con.out, feed.Format(c.To), list.Events())
	for _, l := range losses {
		if !l.Derived {
			con.warn(fmt.Sprintf("%s: %v", c.To, l))
		}
	}
	return err
}

func (c *scrapeCmd) scrape(ctx context.Context, docs *opener) (*feed.Feed, error) {
	doc, err := docs.openPolitely(ctx, c.Doc)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	p, err := doc.page(c.Base)
	if err != nil {
		return nil, err
	}
	return p.Feed(page.Selectors(c.Selectors))
}
