package ocs

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

// maxEditions bounds a channel's addresses, each of which repeats all its metadata.
const maxEditions = 100

// Detect returns OCS if r is at its root, and otherwise "". RSS 0.90 and 1.0
// have the same root, and may borrow OCS's schedule under a prefix.
func Detect(r *xmlread.Reader) feed.Format {
	if !schema.SameName(r.Name.Local, root.Name) {
		return ""
	}
	var ours, rss bool
	for prefix, uri := range r.Namespaces {
		switch ns.Lookup(uri) {
		case ns.OCS:
			if prefix == "" {
				return feed.OCS
			}
			ours = true
		case ns.RSS10, ns.RSS090:
			rss = true
		}
	}
	// RDF's own Description, which RSS may have, has a capital.
	if first := firstChild(r); ours && (!rss || string(first) == directory04.Name) || schema.SameName(first, directory.Name) {
		return feed.OCS
	}
	return ""
}

// firstChild looks ahead for the local name of the start tag that follows r's.
func firstChild(r *xmlread.Reader) []byte {
	if !r.HoldsElements() {
		return nil
	}
	end := r.Doc().Index(0, ">")
	for name := range bytes.FieldsSeq(r.Doc().Window()[:max(end, 0)]) {
		return name[bytes.LastIndexAny(name, "<:")+1:]
	}
	return nil
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.AdoptOnly(ns.OCS)
	r.Rescue(channel, out, func() { readChannel(r, out) })
	for kind := range r.Children(anyRoot) {
		switch kind {
		case directory, directory04:
			readDirectory(r, out)
		case channel:
			readChannel(r, out)
		}
	}
}

func readDirectory(r *xmlread.Reader, out *stream.Stream) {
	xmlread.First(&out.Head().Self, r.AttrURL(about))
	for kind := range r.Children(anyDirectory) {
		switch kind {
		case title:
			xmlread.First(&out.Head().Title, r.Plain())
		case description:
			xmlread.First(&out.Head().Description, r.HTML())
		case creator:
			h := out.Head()
			h.Authors = module.AppendPerson(h.Authors, module.SplitPerson(r.Literal()))
		case channel, channel04:
			readChannel(r, out)
		}
	}
}

// readChannel sends an entry for each of the channel's editions, or one without
// a feed if it has none.
func readChannel(r *xmlread.Reader, out *stream.Stream) {
	site := feed.Entry{Link: r.AttrURL(about)}
	var editions []*feed.Entry
	for kind := range r.Children(anyChannel) {
		switch kind {
		case title:
			xmlread.First(&site.Title, r.Plain())
		case description:
			xmlread.First(&site.Summary, r.HTML())
		case creator:
			site.Authors = module.AppendPerson(site.Authors, module.SplitPerson(r.Literal()))
		case subject:
			site.Categories = module.AppendKeywords(site.Categories, r.Literal())
		case image, dcImage:
			xmlread.First(&site.Image, cmp.Or(r.AttrURL(module.Resource), r.URL()))
		case edition04, formats:
			editions = appendEditions(editions, r, kind)
		}
	}
	if r.Cut {
		return
	}
	if len(editions) == 0 {
		out.Entry(&site)
	}
	for _, e := range editions {
		e.Link, e.Title, e.Summary, e.Image = site.Link, site.Title, site.Summary, site.Image
		e.Authors, e.Categories = slices.Clone(site.Authors), slices.Clone(site.Categories)
		out.Entry(e)
	}
}

// appendEditions reads an edition, or one of the elements that wrap them.
func appendEditions(editions []*feed.Entry, r *xmlread.Reader, kind *schema.Element) []*feed.Entry {
	switch {
	case kind == nil:
	case kind != edition && kind != edition04:
		for child := range r.Children(kind) {
			editions = appendEditions(editions, r, child)
		}
	case len(editions) == maxEditions:
		r.Report(feed.BadValue, "a channel has over %d formats; this one is left out", maxEditions)
	default:
		editions = append(editions, readEdition(r))
	}
	return editions
}

func readEdition(r *xmlread.Reader) *feed.Entry {
	e := &feed.Entry{Feed: r.AttrURL(about)}
	var listing feed.Listing
	var when feed.Schedule
	for kind := range r.Children(anyEdition) {
		switch kind {
		case language, language03:
			xmlread.First(&e.Language, r.Literal())
		case format04:
			xmlread.First(&listing.Format, cmp.Or(r.Attr(module.Resource), r.Literal()))
		case contentType:
			xmlread.First(&listing.Type, r.Literal())
		case schedule:
			if period := strings.TrimPrefix(r.Attr(module.Resource), standardSchedule); slices.Contains(periods[:], period) {
				xmlread.First(&when.Period, period)
			}
		case updatePeriod:
			xmlread.First(&when.Period, strings.ToLower(r.Literal()))
		case updateFrequency:
			xmlread.First(&when.Frequency, r.Int())
		case updateBase:
			xmlread.First(&when.Base, r.Date())
		}
	}
	if when != (feed.Schedule{}) {
		listing.Schedule = &when
	}
	if listing.Format != "" || listing.Type != "" || listing.Schedule != nil {
		e.Listing = &listing
	}
	return e
}
