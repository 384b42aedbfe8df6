package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

func measureCatalogues(scratch string) {
	sheaf, path := rig.Build(scratch, rig.SheafPackage), filepath.Join(scratch, "data.xml")
	for _, command := range [][]string{{sheaf, "parse"}, {sheaf, "convert", "--to", "scrutari-data"}} {
		var seconds, peak [2]float64
		for i, fiches := range []int{40_000, 400_000} {
			writeCatalogue(path, fiches)
			s, bytes := rig.Run(command, path)
			seconds[i], peak[i] = s, float64(bytes>>20)
		}
		fmt.Printf("sheaf %s, 40,000 and 400,000 fiches: %.2f and %.2f s (%.1f times), %.0f and %.0f MiB at peak (%.1f times)\n",
			command[1], seconds[0], seconds[1], seconds[1]/seconds[0], peak[0], peak[1], peak[1]/peak[0])
	}
}

// writeCatalogue gives each fiche three keywords, of which there is one for every 40 fiches.
func writeCatalogue(path string, fiches int) {
	file, err := os.Create(path)
	rig.Must(err)
	w, keywords := bufio.NewWriter(file), fiches/40
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) } // Flush returns any error
	printf(`<base><base-metadata><authority>example.org</authority><base-name>notes</base-name>`)
	printf(`<intitule-short><lib xml:lang="en">Harbour notes</lib></intitule-short></base-metadata><corpus corpus-name="notes">`)
	for i := range fiches {
		printf(`<fiche fiche-id="%d"><titre>Tides and weather, week %[1]d</titre><soustitre>High water comes early</soustitre>`+
			`<href>%s</href><lang>en</lang><date>2025-03-04</date><attr ns="sct" key="authors"><val>Harbour Desk</val></attr></fiche>`+"\n", i, address(i))
	}
	printf(`</corpus><indexation-group corpus-path="notes" thesaurus-path="topics">`)
	for i := range 3 * fiches {
		printf(`<indexation fiche-id="%d" motcle-id="%d"/>`+"\n", i/3, i*7%keywords)
	}
	printf(`</indexation-group><thesaurus thesaurus-name="topics">`)
	for i := range keywords {
		printf(`<motcle motcle-id="%d"><lib xml:lang="en">topic %[1]d</lib><lib xml:lang="fr">sujet %[1]d</lib></motcle>`+"\n", i)
	}
	printf(`</thesaurus></base>`)
	rig.Must(w.Flush())
	rig.Must(file.Close())
}
