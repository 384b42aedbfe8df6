package changes

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
)

// Check checks the document whose root c is at.
func Check(c *check.Checker, _ feed.Format) {
	c.Growing = true // each ping server has attributes of its own
	c.RequireNamespace(ns.None, "")
	c.Root(root)
	c.Element(root)
}
