package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

type importCmd struct {
	From string `arg:"" help:"A list of feeds (a file or a URL that ends in .opml, .xml, .ocs or .rdf), a file of marks that Sheaf exported, or the URL of a running Miniflux."`
	storeFlags
	Key  string `env:"SHEAF_MINIFLUX_KEY" placeholder:"KEY" help:"An API key of the Miniflux account. A name and a password in the URL do too."`
	User string `placeholder:"NAME" help:"Account to import into (default: the oldest administrator)."`
}

func (c *importCmd) Run(ctx context.Context, con *console) error {
	db, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	account, err := accountNamed(ctx, db, c.User)
	if err != nil {
		return err
	}
	docs := newOpener(con)
	report, err := c.bring(ctx, con, docs, app.New(db, docs.client()).As(account))
	for _, refusal := range report.Refused {
		con.warn("passed over " + printable(refusal.Error()))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", fetch.Redact(c.From), err)
	}
	summary := fmt.Sprintf("feeds: %d new, %d already there", report.Added, report.Existing)
	if report.Entries > 0 {
		summary += fmt.Sprintf("\nentries: %d, of which %d read and %d starred", report.Entries, report.Read, report.Starred)
	}
	_, err = fmt.Fprintln(con.out, summary)
	if err == nil && len(report.Refused) > 0 {
		return errReported
	}
	return err
}

func (c *importCmd) bring(ctx context.Context, con *console, docs *opener, u *app.User) (app.MoveReport, error) {
	// The name tells the kind: a list may be on the web, or gzipped.
	name, _, _ := strings.Cut(strings.ToLower(c.From), "?")
	isList := slices.Contains([]string{".opml", ".xml", ".ocs", ".rdf"}, filepath.Ext(strings.TrimSuffix(name, ".gz")))
	if fetch.IsURL(c.From) && !isList {
		from := app.Miniflux{URL: c.From, Key: c.Key}
		if isTerminal(con.err) {
			from.Progress = func(done, total int) { fmt.Fprintf(con.err, "\r%d of %d feeds", done, total) }
			defer fmt.Fprint(con.err, "\r\x1b[K")
		}
		return u.MoveIn(ctx, from)
	}
	file, err := docs.open(ctx, c.From)
	if err != nil {
		return app.MoveReport{}, err
	}
	defer file.Close()
	if isList {
		report, err := u.ImportList(ctx, file)
		return app.MoveReport{ImportReport: report}, err
	}
	return u.ImportMarks(ctx, file)
}
