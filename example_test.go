package sheaf_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

func ExampleParse() {
	const doc = `<feed xmlns="http://www.w3.org/2005/Atom">
	  <title>Orchard Diary</title>
	  <entry><title>First blossom</title><link href="blossom"/><updated>2025-04-08T11:00:00+02:00</updated></entry>
	</feed>`
	f, err := sheaf.Parse(strings.NewReader(doc), sheaf.WithBase("https://example.org/diary/"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Format, f.Title)
	for _, e := range f.Entries {
		fmt.Println(e.Updated, e.Title, e.Link)
	}
	// Output:
	// atom-1.0 Orchard Diary
	// 2025-04-08 09:00:00 +0000 UTC First blossom https://example.org/diary/blossom
}

func ExampleEvents() {
	const doc = `<rss version="2.0"><channel><title>Harbour Notes</title>
	  <item><title>Ferry times change</title></item>
	  <item><title>Fish & chips on the pier</title></item>
	</channel></rss>`
	for ev, err := range sheaf.Events(strings.NewReader(doc)) {
		if err != nil {
			log.Fatal(err)
		}
		switch ev := ev.(type) {
		case *feed.Head:
			fmt.Println("feed:", ev.Title)
		case *feed.Entry:
			fmt.Println("entry:", ev.Title)
		case *feed.Problem: // repaired; reading continues
			fmt.Printf("line %d: %s\n", ev.Line, ev.Code)
		}
	}
	// Output:
	// feed: Harbour Notes
	// entry: Ferry times change
	// line 3: bare-ampersand
	// entry: Fish & chips on the pier
}

// Elements that Sheaf has no field for are kept with their namespace, whatever
// prefix the document gives it.
func ExampleParse_ownModule() {
	const tides = "https://example.org/ns/tides"
	const doc = `<rss version="2.0" xmlns:t="https://example.org/ns/tides"><channel><item>
	  <t:table port="North Quay"><t:high>4.2</t:high></t:table>
	</item></channel></rss>`
	f, err := sheaf.Parse(strings.NewReader(doc))
	if err != nil {
		log.Fatal(err)
	}
	if table := f.Entries[0].Extension(tides, "table"); table != nil {
		fmt.Println(table.Attr("port"), table.Child(tides, "high").Text)
	}
	// Output: North Quay 4.2
}
