package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type searchCmd struct {
	Query []string `arg:"" optional:"" help:"Words, \"phrases\", prefix*, -word, OR, title:, author:, tag:, site:, lang:, after:, before:, is:unread, is:starred."`
	storeFlags
	User    string `placeholder:"NAME" help:"Account to search (default: the oldest administrator)."`
	Order   string `enum:"relevance,newest,oldest" default:"relevance" help:"One of ${enum}."`
	Limit   uint32 `default:"20" placeholder:"N" help:"Hits to show; 0 is all (default: ${default})."`
	Offset  uint32 `placeholder:"N" help:"Hits to pass over."`
	JSON    bool   `help:"Print one JSON object, with counts by site, language, year and keyword."`
	Rebuild bool   `help:"First build the index anew from the stored entries."`
}

// keepExclusions stops a query's -word from being taken for a flag, by a space before it.
func keepExclusions(args []string) {
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && arg != "-h" {
			args[i] = " " + arg
		}
	}
}

type searchResults struct {
	Total  int           `json:"total"`
	Hits   []searchHit   `json:"hits"`
	Facets search.Facets `json:"facets"`
	Near   []string      `json:"near,omitempty"`
}

type searchHit struct {
	ID      int64     `json:"id"`
	Title   string    `json:"title"`
	Link    string    `json:"link"`
	Date    time.Time `json:"date"`
	Feed    string    `json:"feed"`
	Snippet string    `json:"snippet"`
	marked  store.Snippet
}

func (c *searchCmd) Run(ctx context.Context, con *console) error {
	text := strings.TrimSpace(strings.Join(c.Query, " "))
	if text == "" && !c.Rebuild {
		return usageError{errors.New("say what to search for")}
	}
	db, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if c.Rebuild {
		if err := db.Reindex(ctx); err != nil || text == "" {
			return err
		}
	}
	account, err := accountNamed(ctx, db, c.User)
	if err != nil {
		return err
	}
	results, err := c.search(ctx, db.Library(account.ID), text)
	if err != nil {
		return err
	}
	if c.JSON {
		encoder := json.NewEncoder(con.out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(results)
	}
	switch shown := len(results.Hits); {
	case len(results.Near) > 0:
		con.warn("nothing found; try: " + strings.Join(results.Near, ", or "))
	case results.Total == 0:
		con.warn("nothing found")
	case shown < results.Total:
		defer con.warn(fmt.Sprintf("%d of %d hits; see --limit and --offset", shown, results.Total))
	}
	return printHits(con.out, results.Hits)
}

func (c *searchCmd) search(ctx context.Context, l *store.Library, text string) (searchResults, error) {
	found, err := l.Search(ctx, store.Search{
		Text:    text,
		Query:   store.Query{Ascending: c.Order == "oldest", Limit: int(c.Limit), Offset: int(c.Offset)},
		Ordered: c.Order != "relevance", Snippets: true, Facets: c.JSON, Near: true,
	})
	if err != nil {
		return searchResults{}, err
	}
	subscriptions, err := l.SubscriptionsOf(ctx, found.Items)
	results := searchResults{Total: found.Total, Hits: []searchHit{}, Facets: found.Facets, Near: found.Near}
	for i, item := range found.Items {
		if s, ok := subscriptions[item.SubscriptionID]; ok {
			results.Hits = append(results.Hits, searchHit{item.ID, item.Title, item.Link, item.Date.Truncate(time.Second),
				s.Title(), found.Snippets[i].Text.String(), found.Snippets[i]})
		}
	}
	return results, err
}

func printHits(out io.Writer, hits []searchHit) error {
	w, highlight := bufio.NewWriter(out), isTerminal(out)
	line := func(indent string, text search.Marked) {
		if text.String() == "" {
			return
		}
		fmt.Fprint(w, indent)
		for _, span := range text {
			plain := printable(span.Text)
			if span.Hit && highlight {
				plain = "\x1b[1m" + plain + "\x1b[0m"
			}
			fmt.Fprint(w, plain)
		}
		fmt.Fprintln(w)
	}
	for i, hit := range hits {
		if i > 0 {
			fmt.Fprintln(w)
		}
		line("", hit.marked.Title)
		line("  ", search.Marked{{Text: strings.TrimSpace(hit.Date.Format(time.DateOnly) + "  " + hit.Feed + "  " + hit.Link)}})
		line("  ", hit.marked.Text)
	}
	return w.Flush()
}
