package module

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// Periods are the periods of a schedule.
var Periods = schema.OneOf("hourly", "daily", "weekly", "monthly", "yearly")

var syndication = bind.Group(
	bind.One(bind.Leaf(ns.Syndication, "updatePeriod", bind.String.Where(Periods)), func(x *feed.Schedule) *string { return &x.Period }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.Syndication, "updateFrequency", positive), func(x *feed.Schedule) *int { return &x.Frequency }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.Syndication, "updateBase", bind.W3CDate), func(x *feed.Schedule) *time.Time { return &x.Base }).Only(schema.InHead),
)
