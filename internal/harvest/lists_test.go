package harvest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// opml lists paths of the site, the first inside a folder.
func (r *rig) opml(paths ...string) string {
	list := `<opml version="2.0"><head><title>List</title></head><body><outline text="News">`
	for i, path := range paths {
		if list += fmt.Sprintf(`<outline text="x" xmlUrl="%s%s"/>`, r.site.URL, path); i == 0 {
			list += "</outline>"
		}
	}
	return list + "</body></opml>"
}

// follows checks an account's subscriptions, as folder and path, and returns their ids.
func (r *rig) follows(u *app.User, want ...string) (ids map[string]int64) {
	r.Helper()
	subs, err := u.Subscriptions(r.Context(), store.Scope{})
	r.check(err)
	ids = map[string]int64{}
	for _, sub := range subs {
		ids[sub.Folder.Title+" "+sub.Source.URL[len(r.site.URL):]] = sub.ID
	}
	for _, name := range want {
		if len(ids) != len(want) || ids[name] == 0 {
			r.Fatalf("subscribed to %v, want %v", ids, want)
		}
	}
	return ids
}

func TestLiveList(t *testing.T) {
	each(t, func(r *rig) {
		for i, name := range []string{"a", "b", "c"} {
			r.site.serve("/"+name, rss(item(name, 3-i)))
		}
		r.site.serve("/list", r.opml("/a", "/b"))
		r.subscribe("/list")
		ids := r.follows(r.user, "All /list", "News /a", "All /b")
		r.shows("b!", "a!")
		r.wasAsked("/list", "/a", "/b")

		// What the account drops stays dropped, and what the list drops stays.
		r.check(r.user.Unsubscribe(r.Context(), ids["All /b"]))
		r.site.serve("/list", r.opml("/c", "/b"))
		r.check(r.user.Refresh(r.Context(), store.Scope{SubscriptionID: ids["All /list"]}))
		r.after(0)
		r.follows(r.user, "All /list", "News /a", "News /c")
		r.wasAsked("/list", "/c")

		late := r.newUser("late")
		r.add(late, store.Origin{URL: r.site.URL + "/list"})
		r.after(0)
		r.follows(late, "All /list", "News /c", "All /b")
	})
}

func TestListOfListsEnds(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/outer", r.opml("/inner"))
		r.site.serve("/inner", r.opml("/a"))
		r.subscribe("/outer")
		r.failsWith(r.follows(r.user, "All /outer", "News /inner")["News /inner"], "itself in a list")
	})
}

func TestDirectoryGivesOneFeedForEachChannelAndLanguage(t *testing.T) {
	each(t, func(r *rig) {
		edition := func(path, language, says string) string {
			return fmt.Sprintf(`<rdf:description about="%s%s"><dc:language>%s</dc:language>%s</rdf:description>`, r.site.URL, path, language, says)
		}
		directory := `<rdf:RDF xmlns:ocs="http://InternetAlchemy.org/ocs/directory#"><rdf:description><rdf:description about="https://ferry.example/">` +
			edition("/en.txt", "en", "<ocs:contentType>text/plain</ocs:contentType>") +
			edition("/en.wml", "en", "<ocs:format>http://www.wapforum.org/DTD/wml_1.1.xml</ocs:format>") +
			edition("/en.rdf", "en", "<ocs:format>http://my.netscape.com/rdf/simple/0.9/</ocs:format><ocs:contentType>text/plain</ocs:contentType>") +
			edition("/en.rss", "EN", "") + edition("/es.rss", "es", "") +
			`</rdf:description><rdf:description about="https://tides.example/">` + edition("/tides", "en", "") + `</rdf:description></rdf:description></rdf:RDF>`
		r.site.serve("/list", directory)
		r.subscribe("/list")
		r.follows(r.user, "All /list", "All /en.rdf", "All /es.rss", "All /tides")

		importer := r.newUser("importer")
		_, err := importer.ImportList(r.Context(), strings.NewReader(directory))
		r.check(err)
		r.follows(importer, "All /en.rdf", "All /es.rss", "All /tides")
	})
}
