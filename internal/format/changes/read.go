package changes

import (
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// Detect returns the format if r is at its root, and otherwise "".
func Detect(r *xmlread.Reader) feed.Format {
	if schema.SameName(r.Name.Local, root.Name) {
		return feed.WeblogChanges
	}
	return ""
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.Adopt(ns.None)
	now := r.ParseDate(r.Attr(updated))
	out.Head().Updated = now
	readWeblog := func() {
		out.Entry(&feed.Entry{Title: markup.Plain(r.Attr(name)), Link: r.AttrURL(url), Feed: r.AttrURL(rssURL), Updated: readWhen(r, now)})
		r.MendSlash()
	}
	r.Rescue(weblog, out, readWeblog)
	for kind := range r.Children(root) {
		if kind == weblog {
			readWeblog()
		}
	}
}

func readWhen(r *xmlread.Reader, now time.Time) time.Time {
	text := r.Attr(when)
	if text == "" || now.IsZero() {
		return time.Time{}
	}
	seconds, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		r.BadValue(text, "a number of seconds")
		return time.Time{}
	}
	return now.Add(-time.Duration(seconds) * time.Second)
}
