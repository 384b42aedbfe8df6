package opml

import (
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
)

// maxNesting keeps the folders well within what readers, this one included, accept.
const maxNesting = 64

type encoder struct {
	*xmlwrite.Writer
	folders []string // those that are open
}

// NewEncoder returns the encoder of OPML 2.0. Entries keep their order, so a
// folder whose feeds are not together is written more than once.
func NewEncoder(d *output.Doc) output.Encoder {
	d.Holds(output.Title|output.Published|output.Updated|output.Authors|output.Docs|output.Links|output.Extensions,
		output.Title|output.Link|output.Feed|output.Summary|output.Language|output.Published|output.Categories|output.Listing)
	return &encoder{Writer: xmlwrite.New(d, ns.None, "", 2)}
}

func (w *encoder) Begin() {
	h := w.Head
	w.Root("", root, nil, func() {
		w.AttrAsIs(version, "2.0")
		w.Open(head)
		w.Leaf(title, output.Shield(h.Title))
		w.Date(dateCreated, h.Published)
		w.Date(dateModified, h.Updated)
		if len(h.Authors) > 0 {
			w.Leaf(ownerName, h.Authors[0].Name)
			w.Leaf(ownerEmail, h.Authors[0].Email)
			w.Leaf(ownerID, h.Authors[0].URL)
		}
		w.Leaf(docs, h.Docs)
		for i := range h.Extensions {
			w.Element(&h.Extensions[i])
		}
		w.Writer.End()
		w.Open(body)
		for _, l := range h.Links {
			if l.Rel == feed.RelRelated {
				w.writeOutline(&feed.Entry{Title: l.Title, Link: l.Href})
			} else if l.Href != h.Link && l.Rel != feed.RelSelf {
				w.Change("links", output.NoPlace)
			}
		}
		if w.Count == 0 && feed.FirstLink(h.Links, feed.RelRelated) == "" {
			w.Derive("entries", "a comment, since the body needs an outline")
			w.Open(outline)
			w.AttrAsIs(text, "No feeds")
			w.AttrAsIs(isComment, "true")
			w.Writer.End()
		}
	})
}

func (w *encoder) End() { w.Close() }

func (w *encoder) Entry(e *feed.Entry) bool {
	var folders []string
	if hasFolder(w.Head, e) {
		folders = splitPath(e.Categories[0].Term)
	}
	for len(w.folders) > len(folders) || !slices.Equal(w.folders, folders[:len(w.folders)]) {
		w.Writer.End()
		w.folders = w.folders[:len(w.folders)-1]
	}
	for _, name := range folders[len(w.folders):] {
		w.Open(outline)
		w.writeName(name)
	}
	w.folders = folders
	w.writeOutline(e)
	return true
}

// hasFolder reports whether e's first category is a folder. In OCS it is a subject.
func hasFolder(h *feed.Head, e *feed.Entry) bool {
	return e.Feed != "" && len(e.Categories) > 0 && e.Categories[0].Term != "" && h.Format != feed.OCS
}

// splitPath returns a path's folders. One that would not join up again, such as
// "Work / Home", is the name of one folder.
func splitPath(path string) []string {
	folders := strings.SplitN(path, "/", maxNesting)
	if slices.ContainsFunc(folders, func(name string) bool { return name == "" || name != strings.TrimSpace(name) }) {
		return []string{path}
	}
	return folders
}

func (w *encoder) writeName(name string) {
	name = output.Shield(name)
	w.AttrAsIs(text, name)
	if name != "" {
		w.AttrAsIs(titleAttr, name)
	}
}

// writeOutline writes a feed, or a link for an entry that has none.
func (w *encoder) writeOutline(e *feed.Entry) {
	w.Open(outline)
	w.writeName(e.Title)
	switch address := w.feedAddress(e); {
	case address != "":
		w.AttrAsIs(outlineType, typeFeed)
		w.Attr(xmlURL, address)
		w.Attr(htmlURL, e.Link)
	case xmlwrite.FitAttr(url, e.Link) != "":
		w.AttrAsIs(outlineType, typeLink)
		w.Attr(url, e.Link)
	default:
		w.Attr(url, e.Link) // to report why not
	}
	w.Attr(description, e.Summary)
	w.Attr(language, e.Language)
	w.DateAttr(created, e.Published)
	w.writeCategories(e)
	if l := e.Listing; l != nil {
		if l.Format != "" || l.Type != "" || l.Schedule != nil {
			w.Change("entries.listing", "written without its format, media type and schedule: the format has no place for them")
		}
		w.Attrs(slices.DeleteFunc(slices.Clone(l.Attrs), func(a feed.Attr) bool {
			isFlag := a.Name == "isComment" || a.Name == "isBreakpoint"
			return a.Space == "" && (isModelled([]byte(a.Name)) || isFlag && a.Value != "true")
		}))
	}
	w.Writer.End()
}

// feedAddress returns the nearest absolute address to an entry's feed, or "". A
// list must not lose a subscription, so one beyond repair is kept as a remark.
func (w *encoder) feedAddress(e *feed.Entry) string {
	if e.Feed == "" || xmlwrite.FitAttr(xmlURL, e.Feed) != "" {
		return e.Feed
	}
	// A first part with a dot in it is a host, unless it is all there is, as in feed.xml.
	rest := strings.TrimPrefix(e.Feed, "//")
	if host, _, hasPath := strings.Cut(rest, "/"); hasPath && strings.Index(host, ".") > 0 || strings.HasPrefix(host, "www.") {
		if address := "https://" + rest; xmlwrite.FitAttr(xmlURL, address) != "" {
			w.Change("entries.feed", "written with https:// before it")
			return address
		}
	}
	w.Change("entries.feed", "written as "+brokenURL.Name+", which other readers ignore: it is no absolute address")
	w.AttrAsIs(brokenURL, e.Feed)
	return ""
}

func (w *encoder) writeCategories(e *feed.Entry) {
	var terms []string
	for i, c := range e.Categories {
		switch {
		case i == 0 && hasFolder(w.Head, e), c.Term == "":
		case strings.Contains(c.Term, ","):
			w.Change("entries.categories", "left out: the format cannot hold a comma in one")
		case strings.Contains(c.Term, "/"):
			terms = append(terms, "/"+strings.Trim(c.Term, "/"))
		default:
			terms = append(terms, c.Term)
		}
	}
	w.Attr(category, strings.Join(terms, ","))
}
