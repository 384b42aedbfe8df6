package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// A Sitemap is an existing sitemap, or an index of some.
type Sitemap struct {
	// Source is a pattern of files, or an address. The members of an index in
	// a file are the files of their names beside it.
	Source string
	// Client fetches addresses.
	Client *fetch.Client
}

func (m Sitemap) read(ctx context.Context, s *Survey) error {
	if fetch.IsURL(m.Source) {
		return m.readTree(ctx, s, m.Source)
	}
	return eachFile(m.Source, func(file string) error { return m.readTree(ctx, s, file) })
}

func (m Sitemap) readTree(ctx context.Context, s *Survey, source string) error {
	members, err := m.readOne(ctx, s, source)
	if err != nil {
		return fmt.Errorf("%s: %w", fetch.Redact(source), err)
	}
	for _, member := range members {
		if !fetch.IsURL(source) {
			member = filepath.Join(filepath.Dir(source), path.Base(unescape(member)))
		} else if !fetch.IsURL(member) {
			return fmt.Errorf("%s lists %q: %w", fetch.Redact(source), member, fetch.ErrBadURL)
		}
		nested, err := m.readOne(ctx, s, member)
		if err == nil && len(nested) > 0 {
			err = errors.New("an index may not list another index")
		}
		if err != nil {
			return fmt.Errorf("%s, which %s lists: %w", member, fetch.Redact(source), err)
		}
	}
	return nil
}

// readOne notes a sitemap's addresses, or returns an index's.
func (m Sitemap) readOne(ctx context.Context, s *Survey, source string) (members []string, err error) {
	r, err := m.open(ctx, source)
	if err != nil {
		return nil, cause(err)
	}
	defer r.Close()
	isIndex := false
	for ev, err := range sheaf.Events(r) {
		if err := cmp.Or(err, s.err, ctx.Err()); err != nil {
			return nil, cause(err)
		}
		switch ev := ev.(type) {
		case *feed.Head:
			isIndex = ev.Format == feed.SitemapIndex
		case *feed.Problem:
			if ev.Code == feed.Truncated {
				return nil, errors.New(ev.Message)
			}
		case *feed.Entry:
			if isIndex {
				members = append(members, ev.Link)
			} else if ev.Link != "" {
				s.sight(ev.Link, statedBy(ev))
			}
		}
	}
	return members, nil
}

// statedBy keeps those of an entry's fields that are valid.
func statedBy(e *feed.Entry) Stated {
	stated := Stated{Inherited: e.Updated}
	_ = stated.Set("changefreq", e.ChangeFreq)
	if p := e.Priority; p != nil && *p >= 0 && *p <= 1 {
		stated.Priority = p
	}
	return stated
}

func (m Sitemap) open(ctx context.Context, source string) (io.ReadCloser, error) {
	if !fetch.IsURL(source) {
		return os.Open(source)
	}
	resp, err := m.Client.Get(ctx, source)
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// Published returns what follows the base in each address of a sitemap file,
// or nothing if that is missing or broken.
func Published(ctx context.Context, base Base, file string) (paths []string) {
	s, err := Take(ctx, Options{Base: base, Inputs: []Input{Sitemap{Source: file}}, Verbatim: true}, Silent{})
	if err != nil {
		return nil
	}
	for _, p := range s.pages {
		paths = append(paths, base.Relative(p.URL))
	}
	return paths
}
