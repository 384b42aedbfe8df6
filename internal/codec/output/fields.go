package output

import "github.com/sheaf-feeds/sheaf/feed"

// Fields is a set of the fields of a Head or of an Entry.
type Fields uint64

// The fields. Links stands for the links that no other field repeats.
const (
	ID Fields = 1 << iota
	Title
	Description
	Summary
	Content
	Base
	Link
	Self
	Icon
	Image
	Comments
	Published
	Updated
	Expires
	Language
	Copyright
	Generator
	Authors
	Contributors
	WebMaster
	Categories
	Links
	Enclosures
	Source
	TTL
	SkipHours
	SkipDays
	Schedule
	Cloud
	TextInput
	Rating
	Docs
	Complete
	Archive
	Expired
	Tombstones
	Catalogue
	Pieces
	ChangeFreq
	Priority
	Page
	Feed
	Listing
	Fiche
	DublinCore
	Media
	ITunes
	Podcast
	Extensions

	// Modules are the vocabularies that need namespaces.
	Modules = DublinCore | Media | ITunes | Podcast | Extensions
	// All is every field.
	All = ^Fields(0)
)

var fieldNames = [...]string{
	"id", "title", "description", "summary", "content", "base", "link", "self", "icon",
	"image", "comments", "published", "updated", "expires", "language", "copyright", "generator", "authors",
	"contributors", "web_master", "categories", "links", "enclosures", "source", "ttl", "skip_hours", "skip_days",
	"schedule", "cloud", "text_input", "rating", "docs", "complete", "archive", "expired", "tombstones",
	"catalogue", "pieces", "changefreq", "priority", "page", "feed", "listing", "fiche", "dublin_core",
	"media", "itunes", "podcast", "extensions",
}

// Has reports whether f has any of the others.
func (f Fields) Has(others Fields) bool { return f&others != 0 }

func (f Fields) when(set bool) Fields {
	if set {
		return f
	}
	return 0
}

func headFields(h *feed.Head) Fields {
	return ID.when(h.ID != "") | Title.when(h.Title != "") | Description.when(h.Description != "") |
		Link.when(h.Link != "") | Self.when(h.Self != "") | Icon.when(h.Icon != "") |
		Image.when(h.Image != nil) | Published.when(!h.Published.IsZero()) | Updated.when(!h.Updated.IsZero()) |
		Language.when(h.Language != "") | Copyright.when(h.Copyright != "") | Generator.when(h.Generator != "") |
		Authors.when(len(h.Authors) > 0) | Contributors.when(len(h.Contributors) > 0) | WebMaster.when(h.WebMaster != nil) |
		Categories.when(len(h.Categories) > 0) | Links.when(hasOtherLinks(h.Links, h.Link)) | TTL.when(h.TTL > 0) |
		SkipHours.when(len(h.SkipHours) > 0) | SkipDays.when(len(h.SkipDays) > 0) | Schedule.when(h.Schedule != nil) |
		Cloud.when(h.Cloud != nil) | TextInput.when(h.TextInput != nil) | Rating.when(h.Rating != "") |
		Docs.when(h.Docs != "") | Complete.when(h.Complete) | Archive.when(h.Archive) |
		Expired.when(h.Expired) | Tombstones.when(len(h.Tombstones) > 0) | Catalogue.when(h.Catalogue != nil) |
		Pieces.when(len(h.Pieces) > 0) | moduleFields(&h.Modules)
}

func entryFields(e *feed.Entry) Fields {
	return ID.when(e.ID != "") | Title.when(e.Title != "") | Summary.when(e.Summary != "") |
		Content.when(e.Content != "") | Base.when(e.Base != "") | Link.when(e.Link != "") |
		Image.when(e.Image != "") | Comments.when(e.Comments != "") | Published.when(!e.Published.IsZero()) |
		Updated.when(!e.Updated.IsZero()) | Expires.when(!e.Expires.IsZero()) | Language.when(e.Language != "") |
		Copyright.when(e.Copyright != "") | Authors.when(len(e.Authors) > 0) | Contributors.when(len(e.Contributors) > 0) |
		Categories.when(len(e.Categories) > 0) | Links.when(hasOtherLinks(e.Links, e.Link)) | Enclosures.when(len(e.Enclosures) > 0) |
		Source.when(e.Source != nil) | ChangeFreq.when(e.ChangeFreq != "") | Priority.when(e.Priority != nil) |
		Page.when(e.Page != nil) | Feed.when(e.Feed != "") | Listing.when(e.Listing != nil) |
		Fiche.when(e.Fiche != nil) | moduleFields(&e.Modules)
}

func moduleFields(m *feed.Modules) Fields {
	return DublinCore.when(m.DublinCore != nil && SaysMore(m.DublinCore)) | Media.when(m.Media != nil) | ITunes.when(m.ITunes != nil) |
		Podcast.when(m.Podcast != nil) | Extensions.when(len(m.Extensions) > 0)
}

func hasOtherLinks(links []feed.Link, link string) bool {
	for i := range links {
		if l := &links[i]; l.Href != link && l.Rel != feed.RelSelf && l.Rel != feed.RelEnclosure {
			return true
		}
	}
	return false
}

// SaysMore reports whether dc has an element that fills no core field.
func SaysMore(dc *feed.DublinCore) bool {
	return len(dc.Publisher)+len(dc.Type)+len(dc.Format)+len(dc.Identifiers)+len(dc.Source)+len(dc.Relations)+len(dc.Coverage) > 0 ||
		!dc.Created.IsZero()
}
