package module

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
)

// AppendKeywords appends a category for each word of a list with commas between.
func AppendKeywords(categories []feed.Category, list string) []feed.Category {
	for term := range strings.SplitSeq(list, ",") {
		if term = strings.TrimSpace(term); term != "" {
			categories = append(categories, feed.Category{Term: term})
		}
	}
	return categories
}
