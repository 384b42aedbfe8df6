package discover_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
)

func ExamplePage() {
	const page = `
		<link rel="alternate" type="application/rss+xml" title="Comments" href="/comments/feed/">
		<link rel="alternate" type="application/atom+xml" title="Posts" href="atom.xml">`
	found, err := discover.Page(strings.NewReader(page), "https://example.org/blog/")
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range found {
		fmt.Println(r.Kind, r.URL, r.Title)
	}
	// Output:
	// feed https://example.org/blog/atom.xml Posts
	// feed https://example.org/comments/feed/ Comments
}
