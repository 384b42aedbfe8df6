package rss

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// A dialect is what one version of RSS allows.
type dialect struct {
	ofHead, ofItems output.Fields
	// rdf is the namespace of a version that is RDF.
	rdf       ns.Space
	doctype   string
	textInput *schema.Element
	// needsBoth is set if an item must have a title and a link.
	needsBoth bool
	limits    limits
}

// limits are the most items, and the most characters in each kind of text. 0 is
// no limit. A version that limits text allows no HTML in it.
type limits struct {
	items, title, itemTitle int
	text                    int // descriptions and addresses
	label                   int // a copyright, a contact, an image's description
	prompt, name            int // of the text input
}

func (v *dialect) hasModules() bool { return v.ofItems.Has(output.Modules) }

func dialectOf(format feed.Format) dialect {
	const (
		head090 = output.Title | output.Link | output.Description | output.Image | output.TextInput
		head091 = head090 | output.Language | output.Copyright | output.Authors | output.WebMaster | output.Published |
			output.Updated | output.Docs | output.Rating | output.SkipHours | output.SkipDays
		head092 = head091 | output.Cloud
		// What modules and Atom's elements add.
		headMore = output.ID | output.Self | output.Icon | output.Links | output.Contributors | output.Categories |
			output.Schedule | output.Complete | output.Archive | output.Modules

		item090  = output.Title | output.Link
		item091  = item090 | output.Summary | output.Content
		item092  = item091 | output.Source | output.Enclosures | output.Categories
		item094  = item092 | output.Published | output.ID | output.Authors | output.Comments
		itemMore = output.Base | output.Image | output.Updated | output.Language | output.Copyright | output.Contributors |
			output.Links | output.Modules
	)
	lowercase := *textInput
	lowercase.Name = "textinput"
	switch format {
	case feed.RSS090:
		return dialect{
			ofHead: head090, ofItems: item090, rdf: ns.RSS090, textInput: &lowercase, needsBoth: true,
			limits: limits{items: 15, title: 40, itemTitle: 100, text: 500, prompt: 100, name: 500},
		}
	case feed.RSS091: // Netscape's, which has a DTD to check against
		return dialect{
			ofHead: head091, ofItems: item091, textInput: &lowercase, needsBoth: true,
			doctype: "\n" + `<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "http://my.netscape.com/publish/formats/rss-0.91.dtd">`,
			limits:  limits{items: 15, title: 100, itemTitle: 100, text: 500, label: 100, prompt: 500, name: 20},
		}
	case feed.RSS092:
		return dialect{ofHead: head092, ofItems: item092, textInput: textInput}
	case feed.RSS093:
		return dialect{ofHead: head092, ofItems: item092 | output.Published | output.Expires, textInput: textInput}
	case feed.RSS094:
		return dialect{ofHead: head092 | output.TTL, ofItems: item094, textInput: textInput}
	case feed.RSS10:
		return dialect{
			ofHead:  head090 | headMore | output.Language | output.Copyright | output.Authors | output.Published | output.Updated,
			ofItems: item094&^(output.Source|output.Comments) | itemMore, rdf: ns.RSS10, textInput: &lowercase, needsBoth: true,
		}
	}
	return dialect{ofHead: head092 | headMore | output.TTL | output.Generator | output.Tombstones, ofItems: item094 | itemMore, textInput: textInput}
}
