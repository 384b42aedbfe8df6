package portal_test

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func orchard() string {
	fiche := func(id, title, rest string) string {
		return fmt.Sprintf(`<fiche fiche-id="%s"><titre>%s</titre><href>https://verger.example/%[1]s</href>%[3]s</fiche>`, id, title, rest)
	}
	return `<base><corpus corpus-name="c">` +
		fiche("undated", "=Kiwi &lt;b>", "") +
		fiche("old", "Kiwi", "<lang>fr-CA</lang><date>1968</date><soustitre>"+strings.Repeat("Une longue présentation. ", 30)+"Zéphyr</soustitre>") +
		fiche("aside", "Verger", "<date>2020</date><complement>kiwi</complement>") +
		fiche("titled", "Kiwi", "<date>2020</date>") +
		fiche("coming", "Kiwi", "<date>2099</date>") +
		fiche("tagged", "Récolte", "<date>2001</date>") +
		fiche("both", "Récolte", "<date>2000</date><complement>mangue</complement>") + `</corpus>
		<thesaurus thesaurus-name="fruits"><motcle motcle-id="m"><lib xml:lang="fr">Mangue</lib></motcle></thesaurus>
		<thesaurus thesaurus-name="pays"><motcle motcle-id="m"><lib xml:lang="fr">Mali</lib></motcle></thesaurus>
		<indexation-group corpus-path="c" thesaurus-path="fruits"><indexation fiche-id="tagged" motcle-id="m"/><indexation fiche-id="both" motcle-id="m"/></indexation-group>
		<indexation-group corpus-path="c" thesaurus-path="pays"><indexation fiche-id="tagged" motcle-id="m"/></indexation-group></base>`
}

func TestScrutariOrdersAndRestricts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		n := &network{Server: webtest.Start(t, config), t: t}
		origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, orchard()) }))
		t.Cleanup(origin.Close)
		n.Harvest(t)
		n.owner = n.Account(t, "owner")
		must(n.owner.Subscribe(t.Context(), store.Plan{Origin: store.Origin{URL: origin.URL}, Folder: store.Placement{Title: "Orchard"}}))
		n.folder = must(n.owner.FolderTitled(t.Context(), "Orchard")).ID
		n.edit(func(p *store.Portal) { p.Name = "net" })
		webtest.Eventually(t, "the fiches arrive", func() bool { return n.search("").Total == 7 })

		fruits := fmt.Sprint(titled(n.scrutari("thesaurus").ThesaurusArray, "fruits").CodeThesaurus)
		for _, tt := range []struct {
			want   string
			params []string
		}{
			{"coming titled aside old undated", []string{"q", "kiwi", "ponderation", "15,80,5"}},
			{"coming", []string{"q", "kiwi", "flt-date", "2099"}},
			{"aside", []string{"q", "verger", "flt-date", "1969/2098"}},
			{"old", []string{"q", "soustitre:zephyr", "q-mode", "operation"}},
			{"old", []string{"q", "kiwi", "langlist", "fr-CA"}},
			{"old", []string{"q", "kiwi", "flt", "lang:FR"}},
			{"tagged both", []string{"q", "mangue", "thesauruslist", fruits, "ponderation", "0,1"}},
			{"both", []string{"q", "mangue", "thesauruslist", "!" + fruits}},
			{"tagged", []string{"q", "mali", "thesauruslist", "!" + fruits}},
			{"", []string{"q", "mali", "thesauruslist", fruits}},
			{"tagged", []string{"q", "recolte && !mangue", "q-mode", "operation", "thesauruslist", "!" + fruits}},
			{"aside, warned of baselist ponderation starttype", []string{"q", "verger", "baselist", "abc", "ponderation", "soon", "starttype", "each"}},
		} {
			reply := n.scrutari("q-fiche", append(tt.params, "warnings", "1")...)
			var got []string
			for _, g := range reply.FicheSearchResult.FicheGroupArray {
				for _, f := range g.FicheArray {
					got = append(got, path.Base(f.Href))
				}
			}
			said := strings.Join(got, " ")
			for i, w := range reply.Warnings {
				if i == 0 {
					said += ", warned of"
				}
				said += " " + w.Parameter
			}
			same(t, fmt.Sprint(tt.params), said, tt.want)
		}

		id := n.scrutari("q-fiche", "q", "kiwi", "ponderation", "15,80,5").FicheSearchResult.SearchMeta.QID
		file := n.get("export/result_" + id + "_fr.ods")
		same(t, "where programs look for the type", file[30:84], "mimetypeapplication/vnd.oasis.opendocument.spreadsheet")
		archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
		if err != nil {
			t.Fatal(err)
		}
		var sheet struct {
			Rows []struct {
				Cells []string `xml:"table-cell>p"`
			} `xml:"body>spreadsheet>table>table-row"`
		}
		if content, err := fs.ReadFile(archive, "content.xml"); err != nil || xml.Unmarshal(content, &sheet) != nil || len(sheet.Rows) != 1+5 {
			t.Fatalf("%v in %s", err, content)
		}
		same(t, "the last row", sheet.Rows[5].Cells[:3], []string{"=Kiwi <b>", "https://verger.example/undated", ""})
	})
}
