package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/jsonout"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// readFlags are the flags of a command that reads documents.
type readFlags struct {
	Base    string `help:"Resolve relative addresses against this one." placeholder:"URL"`
	Charset string `help:"Read in this character set, whatever the document declares." placeholder:"LABEL"`
}

// options returns how to read doc: what the user says outranks what HTTP says.
func (f *readFlags) options(doc *document) []sheaf.Option {
	return []sheaf.Option{sheaf.WithBase(cmp.Or(f.Base, doc.base)), sheaf.WithCharset(cmp.Or(f.Charset, doc.charset))}
}

type parseCmd struct {
	readFlags
	Docs []string `arg:"" name:"doc" help:"A file, a URL, or - for standard input."`
}

func (c *parseCmd) Run(con *console) error {
	relaxCollector()
	docs, out := newOpener(con), jsonout.New(con.out, isTerminal(con.out))
	var failure error
	for _, arg := range c.Docs {
		err := c.parse(docs, arg, out)
		if writeErr := out.End(err); writeErr != nil {
			return writeErr
		}
		if err != nil {
			con.warn(fmt.Sprintf("%s: %v", fetch.Redact(arg), err))
			failure = errReported
		}
	}
	return failure
}

func (c *parseCmd) parse(docs *opener, arg string, out *jsonout.Printer) error {
	out.Begin(arg)
	doc, err := docs.open(context.Background(), arg)
	if err != nil {
		return err
	}
	defer doc.Close()
	for ev, err := range sheaf.Events(doc, c.options(doc)...) {
		if errors.Is(err, feed.ErrHTML) && doc.response != nil {
			doc.Close()
			return fmt.Errorf("%w; %s", err, feedsAt(context.Background(), docs, arg))
		} else if err != nil {
			return err
		}
		if err := out.Add(ev); err != nil {
			return err
		}
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
