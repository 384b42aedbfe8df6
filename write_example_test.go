package sheaf_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

func ExampleWrite() {
	f := &feed.Feed{
		Head: feed.Head{Title: "Harbour notes", Link: "https://example.org/", Description: "News of the harbour"},
		Entries: []*feed.Entry{{
			Title:     "Tides & weather",
			Link:      "https://example.org/tides",
			Summary:   "<p>High water comes early.</p>",
			Published: time.Date(2025, 3, 4, 9, 0, 0, 0, time.UTC),
		}},
	}
	if _, err := sheaf.Write(os.Stdout, feed.RSS20, f.Events()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <rss version="2.0">
	//   <channel>
	//     <title>Harbour notes</title>
	//     <link>https://example.org/</link>
	//     <description>News of the harbour</description>
	//     <item>
	//       <title>Tides &amp; weather</title>
	//       <link>https://example.org/tides</link>
	//       <description><![CDATA[<p>High water comes early.</p>]]></description>
	//       <pubDate>Tue, 04 Mar 2025 09:00:00 GMT</pubDate>
	//     </item>
	//   </channel>
	// </rss>
}

// Write takes the events that Events yields, so a conversion is one call.
func ExampleWrite_convert() {
	source := strings.NewReader(`<rss><channel><item>
		<title>Tides</title><link>https://example.org/tides</link><pubDate>4 Mar 2025 09:00 EST</pubDate>
	</item></channel></rss>`)
	losses, err := sheaf.Write(os.Stdout, feed.Sitemap, sheaf.Events(source))
	if err != nil {
		log.Fatal(err)
	}
	for _, loss := range losses {
		fmt.Println(loss)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
	//   <url><loc>https://example.org/tides</loc><lastmod>2025-03-04T14:00:00Z</lastmod></url>
	// </urlset>
	// entries.title: left out: the format has no place for it
}
