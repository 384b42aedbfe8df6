package rss

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

// Detect returns the version of RSS whose root r is at, or "".
func Detect(r *xmlread.Reader) feed.Format {
	switch local := r.Name.Local; {
	case schema.SameName(local, rdfRoot.Name):
		for _, uri := range r.Namespaces {
			if ns.Lookup(uri) == ns.RSS090 {
				return feed.RSS090
			}
		}
		return feed.RSS10
	case schema.SameName(local, channel.Name) && r.Name.Space == ns.RSS10: // RSS 1.1
		return feed.RSS10
	case schema.SameName(local, root.Name), schema.SameName(local, channel.Name):
		switch format := feed.Format("rss-" + r.Attr(version)); format {
		case feed.RSS091, feed.RSS092, feed.RSS093, feed.RSS094:
			return format
		}
		return feed.RSS20
	}
	return ""
}

type reader struct {
	*xmlread.Reader
	out *stream.Stream
	// borrowed is what the channel says in Atom's elements.
	borrowed *feed.Head
	lang     string
	found    bool // a channel or an item
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	isRDF := schema.SameName(r.Name.Local, rdfRoot.Name)
	p := &reader{Reader: r, out: out}
	out.Complete = p.completeHead
	r.Rescue(item, out, p.readItem)
	if !isRDF {
		r.Adopt(ns.None, ns.RSS10, ns.RSS090)
		p.readChannel(anyRoot)
		return
	}
	r.AdoptOnly(ns.None, ns.RSS10, ns.RSS090)
	declared := false
	for _, uri := range r.Namespaces {
		declared = declared || ns.Lookup(uri) == ns.RSS10 || ns.Lookup(uri) == ns.RSS090
	}
	if p.readChannel(anyRoot); !p.found && !declared {
		r.Refuse("it is RDF with no RSS channel")
	}
}

func (p *reader) readChannel(parent *schema.Element) {
	xmlread.First(&p.lang, p.Attr(xmlread.Lang))
	for kind := range p.Children(parent) {
		if kind == nil && !p.found && parent == anyRoot && schema.SameName(p.Name.Written, channel.Name) {
			p.Adopt(ns.None, ns.RSS10, ns.RSS090) // it declares a default namespace of its own
			kind = channel
		}
		switch kind {
		case item:
			p.readItem()
		case channel:
			p.found = true
			xmlread.First(&p.out.Head().ID, p.Attr(about))
			p.readChannel(anyChannel)
		case items:
			for kind := range p.Children(anyItems) {
				if kind == item {
					p.readItem()
				}
			}
		case nil:
			if schema.SameName(p.Name.Written, item.Name) { // in a default namespace of its own
				p.Within(ns.None, p.readItem)
			} else if !atom.ReadStrayEntry(p.Reader, p.out) {
				p.readExtension(p.out.Head())
			}
		default:
			p.readMetadata(kind, p.out.Head())
		}
	}
}

func (p *reader) readMetadata(kind *schema.Element, h *feed.Head) {
	switch kind {
	case title:
		xmlread.First(&h.Title, p.Plain())
	case link:
		p.readLink(&h.Link, &h.Links)
	case description:
		xmlread.First(&h.Description, p.readDescription())
	case language:
		xmlread.First(&h.Language, p.Literal())
	case copyright:
		xmlread.First(&h.Copyright, p.Plain())
	case managingEditor:
		h.Authors = module.AppendPerson(h.Authors, atom.ReadPerson(p.Reader))
	case webMaster:
		if person := atom.ReadPerson(p.Reader); person != (feed.Person{}) {
			xmlread.First(&h.WebMaster, &person)
		}
	case pubDate:
		xmlread.First(&h.Published, p.Date())
	case lastBuildDate:
		xmlread.First(&h.Updated, p.Date())
	case category:
		h.Categories = p.appendCategory(h.Categories)
	case generator:
		xmlread.First(&h.Generator, p.Plain())
	case docs:
		xmlread.First(&h.Docs, p.URL())
	case rating:
		xmlread.First(&h.Rating, p.Literal())
	case ttl:
		xmlread.First(&h.TTL, p.Int())
	case cloud:
		xmlread.First(&h.Cloud, &feed.Cloud{
			Domain: p.Attr(domain), Port: p.ParseInt(p.Attr(port)), Path: p.Attr(path),
			Procedure: p.Attr(procedure), Protocol: p.Attr(protocol),
		})
	case image:
		xmlread.First(&h.Image, p.readImage())
	case textInput:
		xmlread.First(&h.TextInput, p.readTextInput())
	case skipHours:
		p.readSkipHours(h)
	case skipDays:
		p.readSkipDays(h)
	}
}

// readImage returns nil for RSS 1.0's mere pointer to the image; so does readTextInput.
func (p *reader) readImage() *feed.Image {
	var img feed.Image
	for kind := range p.Children(image) {
		switch kind {
		case url:
			xmlread.First(&img.URL, p.URL())
		case title:
			xmlread.First(&img.Title, p.Plain())
		case link:
			xmlread.First(&img.Link, p.URL())
		case description:
			xmlread.First(&img.Description, p.Plain())
		case width:
			xmlread.First(&img.Width, p.Int())
		case height:
			xmlread.First(&img.Height, p.Int())
		}
	}
	if img == (feed.Image{}) {
		return nil
	}
	return &img
}

func (p *reader) readTextInput() *feed.TextInput {
	var in feed.TextInput
	for kind := range p.Children(textInput) {
		switch kind {
		case title:
			xmlread.First(&in.Title, p.Plain())
		case description:
			xmlread.First(&in.Description, p.Plain())
		case name:
			xmlread.First(&in.Name, p.Literal())
		case link:
			xmlread.First(&in.Link, p.URL())
		}
	}
	if in == (feed.TextInput{}) {
		return nil
	}
	return &in
}

func (p *reader) readSkipHours(h *feed.Head) {
	for kind := range p.Children(skipHours) {
		if kind != hour {
			continue
		}
		text := p.Literal()
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 || n > 24 {
			p.BadValue(text, "an hour")
		} else if !slices.Contains(h.SkipHours, n%24) { // UserLand's 0.91 counts from 1 to 24
			h.SkipHours = append(h.SkipHours, n%24)
		}
	}
}

func (p *reader) readSkipDays(h *feed.Head) {
	for kind := range p.Children(skipDays) {
		if kind != day {
			continue
		}
		text := p.Literal()
		weekday := time.Sunday
		for weekday <= time.Saturday && !strings.EqualFold(text, weekday.String()) {
			weekday++
		}
		if weekday > time.Saturday {
			p.BadValue(text, "a day of the week")
		} else if !slices.Contains(h.SkipDays, weekday.String()) {
			h.SkipDays = append(h.SkipDays, weekday.String())
		}
	}
}

// isBorrowed reports whether an element that RSS does not have may be Atom's.
func (p *reader) isBorrowed() bool {
	space := p.Space()
	return space == ns.Atom || space == ns.Atom03 || space == ns.Tombstones || space == ns.None
}

func (p *reader) readExtension(h *feed.Head) {
	if p.isBorrowed() {
		if p.borrowed == nil {
			p.borrowed = new(feed.Head)
		}
		b := p.borrowed
		b.Links, b.Tombstones = h.Links, h.Tombstones
		if atom.BorrowedHead(p.Reader, b) {
			h.Links, h.Tombstones = b.Links, b.Tombstones
			return
		}
	}
	module.ReadHead(p.Reader, h)
}

func (p *reader) completeHead(h *feed.Head) {
	if b := p.borrowed; b != nil {
		xmlread.First(&h.ID, b.ID)
		xmlread.First(&h.Title, b.Title)
		xmlread.First(&h.Description, b.Description)
		xmlread.First(&h.Copyright, b.Copyright)
		xmlread.First(&h.Generator, b.Generator)
		xmlread.First(&h.Icon, b.Icon)
		xmlread.First(&h.Updated, b.Updated)
		if b.Image != nil {
			xmlread.First(&h.Image, new(*b.Image))
		}
		fill(&h.Authors, b.Authors)
		fill(&h.Contributors, b.Contributors)
		fill(&h.Categories, b.Categories)
	}
	module.CompleteHead(h)
	xmlread.First(&h.Language, p.lang)
}

func fill[T any](list *[]T, from []T) {
	if len(*list) == 0 {
		*list = slices.Clone(from)
	}
}
