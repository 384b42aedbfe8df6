// Package changes is changes.xml, in which a ping server such as weblogs.com
// lists the sites that have just changed.
package changes

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var (
	root = &schema.Element{
		Name: "weblogUpdates", Attrs: []*schema.Attr{version, updated, count}, Children: []schema.Child{weblog.Many()},
	}
	version = &schema.Attr{Name: "version", Type: schema.Integer, Required: true}
	updated = &schema.Attr{Name: "updated", Type: schema.RFC822Date, Required: true}
	// count numbers the file's revisions, not its entries.
	count = &schema.Attr{Name: "count", Type: schema.Integer}

	weblog = schema.Leaf(ns.None, "weblog", schema.Empty, name, url, rssURL, when)
	name   = &schema.Attr{Name: "name", Type: schema.Text, Required: true}
	url    = &schema.Attr{Name: "url", Type: schema.URL, Required: true}
	rssURL = &schema.Attr{Name: "rssUrl", Type: schema.URL}
	// when is the number of seconds before the root's updated.
	when = &schema.Attr{Name: "when", Type: schema.Integer}
)
