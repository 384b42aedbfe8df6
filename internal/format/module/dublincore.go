package module

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var dublinCore = bind.Group(
	bind.One(bind.Leaf(ns.DublinCore, "title", bind.String), func(x *feed.DublinCore) *string { return &x.Title }),
	bind.List(bind.Leaf(ns.DublinCore, "creator", bind.String), func(x *feed.DublinCore) *[]string { return &x.Creators }),
	bind.List(bind.Leaf(ns.DublinCore, "subject", bind.String), func(x *feed.DublinCore) *[]string { return &x.Subjects }),
	bind.One(bind.Leaf(ns.DublinCore, "description", bind.HTML), func(x *feed.DublinCore) *string { return &x.Description }),
	bind.One(bind.Leaf(ns.DublinCore, "publisher", bind.String), func(x *feed.DublinCore) *string { return &x.Publisher }).Repeating(),
	bind.List(bind.Leaf(ns.DublinCore, "contributor", bind.String), func(x *feed.DublinCore) *[]string { return &x.Contributors }),
	bind.One(bind.Leaf(ns.DublinCore, "date", bind.W3CDate.Where(schema.Is(schema.Past))), func(x *feed.DublinCore) *time.Time { return &x.Date }),
	bind.One(bind.Leaf(ns.DublinCore, "type", bind.String), func(x *feed.DublinCore) *string { return &x.Type }),
	bind.One(bind.Leaf(ns.DublinCore, "format", bind.String), func(x *feed.DublinCore) *string { return &x.Format }),
	bind.List(bind.Leaf(ns.DublinCore, "identifier", bind.String), func(x *feed.DublinCore) *[]string { return &x.Identifiers }),
	bind.One(bind.Leaf(ns.DublinCore, "source", bind.String), func(x *feed.DublinCore) *string { return &x.Source }),
	bind.One(bind.Leaf(ns.DublinCore, "language", bind.Language), func(x *feed.DublinCore) *string { return &x.Language }),
	bind.List(bind.Leaf(ns.DublinCore, "relation", bind.String), func(x *feed.DublinCore) *[]string { return &x.Relations }),
	bind.One(bind.Leaf(ns.DublinCore, "coverage", bind.String), func(x *feed.DublinCore) *string { return &x.Coverage }).Repeating(),
	bind.One(bind.Leaf(ns.DublinCore, "rights", bind.String.Where(schema.Is(schema.Plain))), func(x *feed.DublinCore) *string { return &x.Rights }),
	bind.One(bind.Leaf(ns.DCTerms, "created", bind.W3CDate), func(x *feed.DublinCore) *time.Time { return &x.Created }),
	bind.One(bind.Leaf(ns.DCTerms, "issued", bind.W3CDate), func(x *feed.DublinCore) *time.Time { return &x.Issued }),
	bind.One(bind.Leaf(ns.DCTerms, "modified", bind.W3CDate), func(x *feed.DublinCore) *time.Time { return &x.Modified }),
)
