package module

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/bind"
	"github.com/sheaf-feeds/sheaf/internal/ns"
)

var syndication = bind.Group(
	bind.One(bind.Leaf(ns.Syndication, "updatePeriod", bind.String), func(x *feed.Schedule) *string { return &x.Period }),
	bind.One(bind.Leaf(ns.Syndication, "updateFrequency", bind.Int), func(x *feed.Schedule) *int { return &x.Frequency }),
	bind.One(bind.Leaf(ns.Syndication, "updateBase", bind.W3CDate), func(x *feed.Schedule) *time.Time { return &x.Base }),
)
