package sheaf_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// largeCatalogue has fiches with every field, some of them zero, and a group of links for each.
func largeCatalogue(fiches int, text string) string {
	var b strings.Builder
	b.WriteString(`<base xml:base="https://example.org/"><corpus corpus-name="c">`)
	for i := range fiches {
		fmt.Fprintf(&b, `<fiche fiche-id="%d"><titre>%[1]d</titre><soustitre>%s</soustitre><href>n/%[1]d</href><lang>fr</lang><date>2019-06</date>`+
			`<fiche-icon>i.png</fiche-icon><complement/><complement>b</complement><attr ns="sct" key="authors"><val>Desk</val></attr>`+
			`<geoloc><lat>%[3]d</lat><lon>0</lon></geoloc></fiche>`, i, text, i%2)
	}
	b.WriteString(`</corpus>`)
	for i := range fiches {
		fmt.Fprintf(&b, `<indexation-group corpus-path="c" thesaurus-path="t"><indexation fiche-id="%d" motcle-id="k" poids="%d"/></indexation-group>`, i, i+1)
	}
	return b.String() + `<thesaurus thesaurus-name="t"><motcle motcle-id="k"><lib xml:lang="fr">marée</lib></motcle></thesaurus></base>`
}

func TestACatalogueIsTheSameWithOrWithoutATemporaryFile(t *testing.T) {
	const fiches = 5000
	dir := t.TempDir()
	var results []*feed.Feed
	for _, temporary := range []string{dir, filepath.Join(dir, "absent")} {
		t.Setenv("TMPDIR", temporary)
		f, err := sheaf.Parse(strings.NewReader(largeCatalogue(fiches, "a &amp; b")), sheaf.WithLimits(feed.Limits{Parts: 10}))
		if err != nil || len(f.Entries) != fiches || f.Entries[fiches-1].Fiche.Keywords[0].Weight != fiches {
			t.Fatalf("%d entries, %v", len(f.Entries), err)
		}
		results = append(results, f)
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("they differ; in the first entry:\n%s", cmp.Diff(results[0].Entries[0], results[1].Entries[0]))
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestACataloguesTextDoesNotWaitInMemory(t *testing.T) {
	heap := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	document := largeCatalogue(500, strings.Repeat("tide ", 10_000))
	before := heap()
	for _, err := range sheaf.Events(strings.NewReader(document)) {
		if held := heap() - before; err != nil || held > len(document)/2 {
			t.Errorf("%d bytes are held of %d, %v", held, len(document), err)
		}
		break
	}
	runtime.KeepAlive(document)
}

func TestAFichesKeywordsHaveALimit(t *testing.T) {
	document := strings.Replace(largeCatalogue(1, ""), "<indexation ", strings.Repeat(`<indexation fiche-id="0" motcle-id="k"/>`, 10)+"<indexation ", 1)
	if _, err := sheaf.Parse(strings.NewReader(document), sheaf.WithLimits(feed.Limits{Parts: 10})); !errors.Is(err, feed.ErrTooManyParts) {
		t.Error(err)
	}
}

func TestACataloguesHeadAndFichesHaveALimitOfParts(t *testing.T) {
	for _, document := range []string{
		`<base><corpus><fiche>` + strings.Repeat("<complement/>", 501),
		`<base><thesaurus>` + strings.Repeat("<motcle/>", 501),
		`<base>` + strings.Repeat("<corpus><fiche/></corpus>", 501),
	} {
		_, err := sheaf.Parse(strings.NewReader(document), sheaf.WithLimits(feed.Limits{Parts: 10}))
		if !errors.Is(err, feed.ErrTooManyParts) || !strings.Contains(err.Error(), "limit 500") {
			t.Errorf("%.40s: %v", document, err)
		}
	}
}

func TestValidatingACatalogueKeepsToItsLimits(t *testing.T) {
	var dangling strings.Builder
	for i := range 600 {
		fmt.Fprintf(&dangling, `<indexation fiche-id="1" motcle-id="%d"/>`, i)
	}
	const group = `<base><indexation-group corpus-path="c" thesaurus-path="t">`
	for document, over := range map[string]bool{
		largeCatalogue(20, ""):    false,
		largeCatalogue(21, ""):    true,
		group + dangling.String(): true,
		group + strings.Repeat(`<indexation fiche-id="1" motcle-id="1"/>`, 600): false,
	} {
		report, err := sheaf.Validate(strings.NewReader(document), sheaf.WithLimits(feed.Limits{Parts: 10, Fiches: 20}))
		if err != nil || slices.ContainsFunc(report.Findings, func(f feed.Finding) bool { return f.Code == feed.OverLimit }) != over {
			t.Errorf("%d bytes: %v, %v", len(document), report.Findings, err)
		}
	}
}
