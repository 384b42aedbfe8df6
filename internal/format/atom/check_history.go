package atom

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// A History holds the links of a feed's head, in Atom or in RSS, to RFC 5005.
type History struct{ hasCurrent, hasNextArchive, hasMore bool }

// Add takes the current start tag, a child of the head.
func (h *History) Add(c *check.Checker, kind *schema.Element) {
	if kind != link {
		return
	}
	switch relation(c) {
	case "current":
		h.hasCurrent = true
	case "next-archive":
		h.hasNextArchive, h.hasMore = true, true
	case "prev-archive", "next", "previous":
		h.hasMore = true
	}
}

// Check is called just after the head's children.
func (h *History) Check(c *check.Checker) {
	if c.Cut {
		return
	}
	isArchive := c.CountNamed(ns.History, "archive") > 0
	switch {
	case c.CountNamed(ns.History, "complete") > 0 && (h.hasMore || isArchive):
		c.Report(feed.Mismatch, "<%s> has <fh:complete>, but is one of several pages or archives", c.Written()).
			Hint("Remove <fh:complete>: it makes readers drop the entries that are not in this document.")
	case isArchive && !h.hasCurrent:
		c.Report(feed.MissingRecommended, "<%s> is an archive with no link to the current feed", c.Written()).Hint(`Add a link with rel="current".`)
	case h.hasNextArchive && !isArchive:
		c.Report(feed.MissingRecommended, "<%s> links to a later archive, but has no <fh:archive>", c.Written()).
			Hint("Add it, so that readers know that this document will not change.")
	}
}
