package module

import (
	"cmp"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// CompleteHead fills h's empty core fields from its links and its modules.
func CompleteHead(h *feed.Head) {
	xmlread.First(&h.Link, feed.FirstLink(h.Links, feed.RelAlternate))
	xmlread.First(&h.Self, feed.FirstLink(h.Links, feed.RelSelf))
	if dc := h.DublinCore; dc != nil {
		xmlread.First(&h.Title, markup.Plain(dc.Title))
		xmlread.First(&h.Description, dc.Description)
		xmlread.First(&h.Copyright, markup.Plain(dc.Rights))
		xmlread.First(&h.Language, dc.Language)
		xmlread.First(&h.Published, dc.Issued)
		xmlread.First(&h.Updated, cmp.Or(dc.Modified, dc.Date))
		fillPeople(&h.Authors, dc.Creators...)
		fillPeople(&h.Contributors, dc.Contributors...)
		fillCategories(&h.Categories, dc.Subjects)
	}
	if it := h.ITunes; it != nil {
		xmlread.First(&h.Title, markup.Plain(it.Title))
		xmlread.First(&h.Description, it.Summary)
		fillPeople(&h.Authors, it.Author)
		if h.Image == nil && it.Image != "" {
			h.Image = &feed.Image{URL: it.Image}
		}
	}
}

// CompleteEntry fills e's empty core fields from its links and its modules.
func CompleteEntry(e *feed.Entry) {
	xmlread.First(&e.Link, feed.FirstLink(e.Links, feed.RelAlternate))
	for _, l := range e.Links {
		switch {
		case l.Rel == feed.RelEnclosure:
			e.Enclosures = append(e.Enclosures, feed.Enclosure{URL: l.Href, Type: l.Type, Length: l.Length})
		case l.Rel == feed.RelReplies && l.Type == "text/html":
			xmlread.First(&e.Comments, l.Href)
		}
	}
	if dc := e.DublinCore; dc != nil {
		xmlread.First(&e.Title, markup.Plain(dc.Title))
		xmlread.First(&e.Summary, dc.Description)
		xmlread.First(&e.Copyright, markup.Plain(dc.Rights))
		xmlread.First(&e.Language, dc.Language)
		xmlread.First(&e.Published, cmp.Or(dc.Issued, dc.Date))
		xmlread.First(&e.Updated, dc.Modified)
		fillPeople(&e.Authors, dc.Creators...)
		fillPeople(&e.Contributors, dc.Contributors...)
		fillCategories(&e.Categories, dc.Subjects)
	}
	if it := e.ITunes; it != nil {
		xmlread.First(&e.Title, markup.Plain(it.Title))
		xmlread.First(&e.Image, it.Image)
		fillPeople(&e.Authors, it.Author)
		if e.Content == "" {
			xmlread.First(&e.Summary, it.Summary)
		}
	}
	if e.Media != nil {
		fillFromMedia(e, e.Media)
	}
}

func fillFromMedia(e *feed.Entry, m *feed.Media) {
	if m.Title != nil && e.Title == "" {
		e.Title = markup.Plain(mediaHTML(m.Title))
	}
	if m.Description != nil && e.Summary == "" && e.Content == "" {
		e.Summary = mediaHTML(m.Description)
	}
	if len(m.Thumbnails) > 0 {
		xmlread.First(&e.Image, m.Thumbnails[0].URL)
	}
	for i := range m.Contents {
		if c := &m.Contents[i]; len(c.Thumbnails) > 0 {
			xmlread.First(&e.Image, c.Thumbnails[0].URL)
		} else if c.Medium == "image" || strings.HasPrefix(c.Type, "image/") {
			xmlread.First(&e.Image, c.URL)
		}
	}
	for i := range m.Groups {
		fillFromMedia(e, &m.Groups[i])
	}
}

func mediaHTML(t *feed.MediaText) string {
	if t.Type == "html" {
		return t.Text
	}
	return markup.Escape(t.Text)
}

func fillPeople(people *[]feed.Person, texts ...string) {
	if len(*people) == 0 {
		for _, text := range texts {
			*people = AppendPerson(*people, SplitPerson(text))
		}
	}
}

func fillCategories(categories *[]feed.Category, terms []string) {
	if len(*categories) == 0 {
		for _, term := range terms {
			if term != "" {
				*categories = append(*categories, feed.Category{Term: term})
			}
		}
	}
}
