package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

// maxDownload bounds a document that a command fetches.
const maxDownload = 4 << 30

// A document is an open DOC argument. The caller closes it.
type document struct {
	io.ReadCloser
	// base is the address that answered, and charset the one that its header
	// names. Both are empty, and response is nil, unless it came by HTTP.
	base, charset string
	response      *fetch.Response
}

// page reads the document as HTML. A base that the user gives replaces its address.
func (d *document) page(base string) (*page.Page, error) {
	if u, err := url.Parse(base); base != "" && (err != nil || !u.IsAbs()) {
		return nil, usageError{errors.New("--base must be a whole address, such as https://example.org/news/")}
	}
	return page.Read(d, cmp.Or(base, d.base), d.charset)
}

// An opener opens the DOC arguments of one command.
type opener struct {
	stdin io.Reader
	// client fetches whatever the command's user names.
	client func() *fetch.Client
}

func newOpener(con *console) *opener {
	return &opener{stdin: con.in, client: sync.OnceValue(func() *fetch.Client {
		return fetch.New(fetch.Options{Unguarded: true, MaxBytes: maxDownload})
	})}
}

// open opens a file, a URL, or standard input for "-". Its errors do not repeat
// the argument: show that with [fetch.Redact].
func (o *opener) open(ctx context.Context, arg string) (*document, error) {
	switch {
	case arg == "-":
		return &document{ReadCloser: io.NopCloser(o.stdin)}, nil
	case fetch.IsURL(arg):
		return fetched(o.client().Get(ctx, arg))
	}
	file, err := os.Open(arg)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("no such file (a web address must begin with https:// or http://)")
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		_ = file.Close()
		return nil, errors.New("this is a folder: name the files in it")
	}
	return &document{ReadCloser: file}, nil
}

// openPolitely is open for a page that is to be mined, which robots.txt may forbid.
func (o *opener) openPolitely(ctx context.Context, arg string) (*document, error) {
	if fetch.IsURL(arg) {
		return fetched(o.client().Page(ctx, fetch.Request{URL: arg}))
	}
	return o.open(ctx, arg)
}

func fetched(resp *fetch.Response, err error) (*document, error) {
	if err != nil {
		return nil, err
	}
	return &document{ReadCloser: resp.Body, base: resp.URL.String(), charset: resp.Charset(), response: resp}, nil
}
