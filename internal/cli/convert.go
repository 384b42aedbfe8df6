package cli

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/atomicfile"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
)

// A formatFlag is the value of --to: a format's name, or a family's for its newest.
type formatFlag feed.Format

func (f *formatFlag) UnmarshalText(text []byte) error {
	format := feed.Format(strings.ToLower(string(text)))
	switch format {
	case "rss":
		format = feed.RSS20
	case "atom":
		format = feed.Atom10
	case "jsonfeed":
		format = feed.JSONFeed11
	}
	if !slices.Contains(sheaf.Formats(), format) {
		return fmt.Errorf("there is no format %q: choose rss, atom, jsonfeed or one of %v", text, sheaf.Formats())
	}
	*f = formatFlag(format)
	return nil
}

type dateFlag struct{ time.Time }

func (d *dateFlag) UnmarshalText(text []byte) (err error) {
	d.Time, err = date.Parse(string(text))
	return err
}

type convertCmd struct {
	To     formatFlag `required:"" placeholder:"FORMAT" help:"rss, atom, jsonfeed, sitemap, opml, scrutari-data, or a version such as rss-0.91."`
	Output string     `short:"o" placeholder:"FILE" help:"Replace this file, all at once, instead of printing. A name in .gz is gzipped."`
	readFlags
	Head headFlags `embed:"" group:"What the document should say of itself"`
	Doc  string    `arg:"" help:"A file, a URL, or - for standard input."`
}

// headFlags supply what a target requires and the source lacks. They outrank the source.
type headFlags struct {
	Title    string   `placeholder:"TEXT" help:"Its title."`
	Link     string   `placeholder:"URL" help:"Its site."`
	Self     string   `placeholder:"URL" help:"Where it will be published."`
	ID       string   `placeholder:"URI" help:"Its lasting id."`
	Author   string   `placeholder:"NAME" help:"Its author."`
	Language string   `placeholder:"CODE" help:"Its language."`
	Updated  dateFlag `placeholder:"DATE" help:"When it last changed."`
	DataURL  string   `placeholder:"URL" help:"Where a Scrutari header or info file finds its data."`
}

func (f *headFlags) apply(h *feed.Head) {
	h.Title, h.ID, h.Language = cmp.Or(f.Title, h.Title), cmp.Or(f.ID, h.ID), cmp.Or(f.Language, h.Language)
	h.Self, h.Updated = cmp.Or(f.Self, h.Self), cmp.Or(f.Updated.Time, h.Updated)
	if f.Link != "" {
		h.Links = slices.DeleteFunc(h.Links, func(l feed.Link) bool { return l.Rel == feed.RelAlternate && l.Href == h.Link })
		h.Link = f.Link
	}
	if f.Author != "" {
		h.Authors = []feed.Person{{Name: f.Author}}
	}
	if f.DataURL != "" {
		h.Links, h.Pieces = slices.Insert(h.Links, 0, feed.Link{Href: f.DataURL, Rel: feed.RelData}), nil
	}
}

// flagFor returns the flag that would have avoided a loss, or "".
func flagFor(l feed.Loss) string {
	if strings.Contains(l.Message, "no base was given") {
		return "--base"
	}
	if !l.Derived {
		return ""
	}
	switch l.Field {
	case "title", "link", "id", "language", "updated":
		return "--" + l.Field
	case "entries.updated":
		return "--updated"
	case "authors", "entries.authors":
		return "--author"
	case "catalogue.authority":
		return "--link"
	case "links.data":
		return "--data-url"
	}
	return ""
}

func (c *convertCmd) Run(con *console) error {
	relaxCollector()
	name := fetch.Redact(c.Doc)
	doc, err := newOpener(con).open(context.Background(), c.Doc)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	closeDoc := sync.OnceFunc(func() { _ = doc.Close() })
	defer closeDoc()
	convert := func(w io.Writer) error {
		defer closeDoc() // -o may name it, and Windows does not replace an open file
		return writeDocument(con, w, feed.Format(c.To), c.events(con, name, doc))
	}
	if c.Output == "" || c.Output == "-" {
		return convert(con.out)
	}
	return atomicfile.Write(c.Output, func(w io.Writer) error {
		if !strings.HasSuffix(c.Output, ".gz") {
			return convert(w)
		}
		packer := gzip.NewWriter(w)
		if err := convert(packer); err != nil {
			return err
		}
		return packer.Close()
	})
}

// events reads doc, tells of its repairs, and applies the flags to its head.
func (c *convertCmd) events(con *console, name string, doc *document) iter.Seq2[feed.Event, error] {
	return func(yield func(feed.Event, error) bool) {
		for ev, err := range sheaf.Events(doc, c.options(doc)...) {
			switch ev := ev.(type) {
			case *feed.Head:
				c.Head.apply(ev)
			case *feed.Problem:
				con.warn(fmt.Sprintf("%s:%d:%d: %s", name, ev.Line, ev.Column, ev.Message))
			case nil:
				err = fmt.Errorf("%s: %w", name, err)
			}
			if !yield(ev, err) {
				return
			}
		}
	}
}

// writeDocument writes events to w, and tells what the format could not hold.
func writeDocument(con *console, w io.Writer, format feed.Format, events iter.Seq2[feed.Event, error]) error {
	losses, err := sheaf.Write(w, format, events)
	if err != nil && !errors.Is(err, feed.ErrFull) && !errors.Is(err, feed.ErrNoEntries) {
		return err
	}
	for _, l := range losses {
		message := fmt.Sprintf("%s: %v", format, l)
		if flag := flagFor(l); flag != "" {
			message += "; " + flag + " supplies it"
		}
		con.warn(message)
	}
	if errors.Is(err, feed.ErrFull) {
		con.warn(fmt.Sprintf(`%s: %v; "sheaf publish" splits a site over several files`, format, err))
	} else if err != nil {
		return fmt.Errorf("%s: %w", format, err)
	}
	return nil
}
