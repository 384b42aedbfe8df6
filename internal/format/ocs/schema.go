// Package ocs is the Open Content Syndication directory, 0.4 and 0.5: a list of
// channels, each published at one or more addresses.
package ocs

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

func described(space ns.Space, name string, children ...schema.Child) *schema.Element {
	return &schema.Element{Space: space, Name: name, Attrs: []*schema.Attr{about}, Children: children}
}

// Version 0.5.
var (
	root = schema.Parent(ns.RDF, "RDF", directory.Once(), channel.Many())

	directory = described(ns.OCS, "directory", title.Optional(), description.Optional(), creator.Many(), channels.Optional())
	channels  = schema.Parent(ns.OCS, "channels", bag.Once())
	bag       = schema.Parent(ns.RDF, "Bag", member.Many())
	member    = schema.Leaf(ns.RDF, "li", schema.Empty, module.Resource)

	channel = described(ns.OCS, "channel",
		title.Optional(), description.Optional(), creator.Many(), subject.Many(), image.Optional(), formats.Optional())
	formats     = schema.Parent(ns.OCS, "formats", alt.Once())
	alt         = schema.Parent(ns.RDF, "Alt", alternative.Many())
	alternative = schema.Parent(ns.RDF, "li", edition.Once())
	// An edition is one address of a channel, which OCS calls a format.
	edition = described(ns.RDF, "Description", language.Optional(), format.Optional(), schedule.Optional())

	about       = &schema.Attr{Space: ns.RDF, Name: "about", Type: schema.URL, Required: true}
	title       = schema.Leaf(ns.DublinCore, "title", schema.Text)
	description = schema.Leaf(ns.DublinCore, "description", schema.Text)
	creator     = schema.Leaf(ns.DublinCore, "creator", schema.Text)
	subject     = schema.Leaf(ns.DublinCore, "subject", schema.Text)
	language    = schema.Leaf(ns.DublinCore, "language", schema.Language)
	image       = schema.Leaf(ns.OCS, "image", schema.URL)
	format      = schema.Leaf(ns.OCS, "format", schema.Empty, module.Resource)
	schedule    = schema.Leaf(ns.OCS, "schedule", schema.Empty, module.Resource)
)

// standardSchedule, followed by a period, names the schedule of once in each.
const standardSchedule = "http://purl.org/ocs/schedules/#"

var periods = [...]string{"hourly", "daily", "weekly", "monthly", "yearly"}

// In version 0.4 the directory, a channel and an edition are all rdf:description,
// each inside the last.
var (
	directory04 = described(ns.RDF, "description", title.Optional(), description.Optional(), creator.Many(), channel04.Many())
	channel04   = described(ns.RDF, "description",
		title.Optional(), description.Optional(), creator.Many(), subject.Many(), image.Optional(), edition04.Many())
	edition04 = described(ns.RDF, "description", language.Optional(), format04.Optional(), contentType.Optional(),
		updatePeriod.Optional(), updateFrequency.Optional(), updateBase.Optional())

	format04        = schema.Leaf(ns.OCS, "format", schema.URL)
	contentType     = schema.Leaf(ns.OCS, "contentType", schema.MediaType)
	updatePeriod    = schema.Leaf(ns.OCS, "updatePeriod", schema.Text).Where(module.Periods)
	updateFrequency = schema.Leaf(ns.OCS, "updateFrequency", schema.Integer).Where(schema.Between(1, 0))
	updateBase      = schema.Leaf(ns.OCS, "updateBase", schema.W3CDate)

	language03 = schema.Leaf(ns.OCS, "language", schema.Language)
	dcImage    = schema.Leaf(ns.DublinCore, "image", schema.URL)
)

// Real documents mix the versions, so the reader takes the names of both.
var (
	anyRoot      = root.With(directory04.Optional())
	anyDirectory = directory04.With(channel.Many())
	anyChannel   = channel04.With(formats.Optional(), dcImage.Optional())
	anyEdition   = edition04.With(schedule.Optional(), language03.Optional())
)
