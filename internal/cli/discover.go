package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

type discoverCmd struct {
	Doc   string `arg:"" name:"doc" help:"A site's address, or a page: a file, a URL or -."`
	JSON  bool   `help:"Print one JSON object a line."`
	Base  string `placeholder:"URL" help:"The page's address, against which its links resolve."`
	Links bool   `help:"List every link of the page instead."`
}

func (c *discoverCmd) Run(con *console) error {
	found, err := c.find(context.Background(), newOpener(con))
	if err == nil && len(found) == 0 && !c.Links {
		con.warn(fetch.Redact(c.Doc) + `: no feed, sitemap or catalogue was found ("sheaf scrape" makes a feed of a page's list of items)`)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", fetch.Redact(c.Doc), err)
	}
	return c.print(con.out, found)
}

func (c *discoverCmd) find(ctx context.Context, docs *opener) ([]discover.Result, error) {
	if fetch.IsURL(c.Doc) && !c.Links && c.Base == "" {
		return discover.Site(ctx, docs.client().Session(fetch.Request{URL: c.Doc}), c.Doc)
	}
	doc, err := docs.open(ctx, c.Doc)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	page, err := doc.page(c.Base)
	if err != nil {
		return nil, err
	}
	if c.Links {
		return discover.Links(page.Reader(), page.Address())
	}
	return discover.Page(page.Reader(), page.Address())
}

func (c *discoverCmd) print(out io.Writer, found []discover.Result) error {
	if c.JSON {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		for _, r := range found {
			if err := encoder.Encode(r); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, r := range found {
		fmt.Fprintf(table, "%s\t%s\t%s\n", r.Kind, printable(r.URL), printable(r.Title))
	}
	return table.Flush()
}

// feedsAt words which feeds a page that was taken for a feed leads to.
func feedsAt(ctx context.Context, docs *opener, address string) string {
	found, _ := discover.Site(ctx, docs.client().Session(fetch.Request{URL: address}), address, discover.Feed) // the first failure is the one to report
	if len(found) == 0 {
		return `no feed was found on its site: try "sheaf discover" or "sheaf scrape"`
	}
	addresses := make([]string, len(found))
	for i, r := range found {
		addresses[i] = printable(r.URL)
	}
	return "its feeds are " + strings.Join(addresses, " and ")
}
