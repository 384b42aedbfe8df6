package harvest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// catalogue is ScrutariData with a fiche for each title, whose id is its first
// letter. The keyword follows the fiches, and is linked to fiche a.
func catalogue(titles ...string) string {
	var fiches strings.Builder
	for _, title := range titles {
		fmt.Fprintf(&fiches, `<fiche fiche-id="%c"><titre>%s</titre><soustitre>Guide</soustitre><href>docs/%[1]c</href><lang>fr</lang><date>%[3]d</date>
			<complement>Burkina</complement><attr ns="sct" key="authors"><val>Atelier</val></attr><geoloc><lat>12.5</lat><lon>-1.5</lon></geoloc></fiche>`,
			title[0], title, 1900+int(title[0]))
	}
	return `<base><base-metadata><authority>example.org</authority><base-name>docs</base-name><intitule-short><lib xml:lang="fr">Docs</lib></intitule-short></base-metadata>
		<corpus corpus-name="reports">` + fiches.String() + `</corpus>
		<thesaurus thesaurus-name="topics"><motcle motcle-id="w"><lib xml:lang="fr">Eau</lib><lib xml:lang="en">Water</lib></motcle></thesaurus>
		<indexation-group corpus-path="reports" thesaurus-path="topics"><indexation fiche-id="a" motcle-id="w" poids="3"/></indexation-group></base>`
}

func header(hoursAgo int) string {
	return "<header><date>" + ago(hoursAgo)[:10] + "</date><path>data.xml</path></header>"
}

func TestCatalogue(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/x/header.xml", header(200))
		r.site.serve("/x/data.xml", catalogue("a", "b", "c"))
		id := r.subscribe("/x/header.xml")
		r.wasAsked("/x/header.xml", "/x/data.xml")
		r.shows("c", "b", "a")
		water := feed.Keyword{ID: "w", Labels: feed.Labels{{Language: "fr", Text: "Eau"}, {Language: "en", Text: "Water"}}}
		a := r.itemTitled("a")
		r.same(a.Link, r.site.URL+"/x/docs/a")
		r.same(a.Fiche, &feed.Fiche{
			Corpus: "reports", ID: "a", Date: "1997", Complements: []string{"Burkina"}, Place: &feed.Place{Latitude: 12.5, Longitude: -1.5},
			Attributes: []feed.Attribute{{Name: "sct:authors", Values: []string{"Atelier"}}},
			Keywords:   []feed.Indexation{{Thesaurus: "topics", Keyword: water, Weight: 3}},
		})
		r.same([]int{r.hits("water"), r.hits("burkina"), r.hits("guide")}, []int{1, 3, 3})
		about, err := r.user.About(r.Context(), id)
		r.check(err)
		r.same([]any{about.Catalogue.Corpora[0].Name, about.Catalogue.Thesauri[0].Keywords}, []any{"reports", []feed.Keyword{water}})

		r.after(12 * time.Hour)
		r.wasAsked()
		r.after(12 * time.Hour)
		r.wasAsked("/x/header.xml")

		written := r.harvester.Stats.Entries.Load()
		r.site.serve("/x/header.xml", header(100))
		r.site.serve("/x/data.xml", catalogue("a2", "b", "d"))
		r.refresh()
		r.wasAsked("/x/header.xml", "/x/data.xml")
		r.shows("d!", "b", "a2")
		r.same(r.harvester.Stats.Entries.Load()-written, int64(2))
	})
}

func TestCatalogueChangedTwiceInADay(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/header.xml", header(0))
		r.site.serve("/data.xml", catalogue("a"))
		r.subscribe("/header.xml")
		r.site.serve("/data.xml", catalogue("a2"))
		r.refresh()
		r.shows("a")
		r.after(48 * time.Hour)
		r.shows("a2")
		r.after(48 * time.Hour)
		r.same(r.site.count("/data.xml"), 2)
	})
}

func TestCatalogueInPieces(t *testing.T) {
	each(t, func(r *rig) {
		data := catalogue("a", "b")
		first, second := strings.Index(data, "itre>a"), strings.Index(data, "itre>b")
		r.site.serve("/1", data[:first])
		r.site.serve("/2", "\ufeff"+data[second:])
		r.site.serve("/info.xml", "<info><scrutaridata-url>1</scrutaridata-url><xml-fragment><![CDATA["+data[first:second]+
			"]]></xml-fragment><scrutaridata-url>/2</scrutaridata-url></info>")
		id := r.subscribe("/info.xml")
		r.wasAsked("/info.xml", "/1", "/2")
		r.shows("b", "a")

		// With no date, the data is read each time.
		r.site.answer("/2", http.StatusGone, "")
		r.refresh()
		r.failsWith(id, "410")
		r.shows("b", "a")
		r.same(r.source(id).DueAt.Before(store.Never()), true)
	})
}

func TestCatalogueWithdrawsNothingInDoubt(t *testing.T) {
	each(t, func(r *rig) {
		whole := catalogue("a", "b", "c", "d", "e", "f")
		beforeKeywords, _, _ := strings.Cut(whole, "<thesaurus")
		r.site.serve("/data.xml", whole)
		id := r.subscribe("/data.xml")
		for document, words := range map[string]string{
			beforeKeywords:  "cut off",
			catalogue("a2"): "suddenly lists 1 ",
			catalogue():     "suddenly lists 0 ",
			"":              "empty",
		} {
			r.site.serve("/data.xml", document)
			r.after(24 * time.Hour)
			r.failsWith(id, words)
			r.shows("f", "e", "d", "c", "b", "a")
			r.same(r.itemTitled("a").Keywords, []string{"Eau"})
		}
		r.publishAt("/data.xml", whole)
		r.failsWith(id, "")

		r.publishAt("/data.xml", catalogue("a"))
		r.failsWith(id, "suddenly")
		r.after(7 * 24 * time.Hour)
		r.shows("a")
	})
}

func (r *rig) publishAt(path, document string) {
	r.site.serve(path, document)
	r.after(24 * time.Hour)
}

func TestCatalogueLargerThanAFeed(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/data.xml", catalogue("a", "b", "c"))
		r.subscribe("/data.xml")
		r.shows("c", "b", "a")
		r.refresh()
		r.wasAsked("/data.xml", "/data.xml", "/data.xml")
	}, func(o *fetch.Options, _ *harvest.Config) { o.MaxBytes = 600 })
}
