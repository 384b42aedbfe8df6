package ocs

import (
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
)

// A Choice picks the entries of a directory that are worth subscribing to: one
// feed for each channel and language, since the others repeat its articles.
type Choice map[[3]string]bool

// Takes is asked of each entry in turn.
func (c Choice) Takes(e *feed.Entry) bool {
	key := [3]string{e.Link, e.Title, strings.ToLower(e.Language)}
	if e.Listing != nil && isNoFeed(e.Listing) || e.Link != "" && c[key] {
		return false
	}
	c[key] = true
	return true
}

// isNoFeed reports whether an edition is said to be a page or plain text. Since
// servers give feeds those media types too, a format's name has the last word.
func isNoFeed(l *feed.Listing) bool {
	names := func(words ...string) bool {
		said := strings.ToLower(l.Format + " " + l.Type)
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
	}
	return names("html", "wml", "avantgo", "text/plain") && !names("rss", "atom", "rdf")
}
