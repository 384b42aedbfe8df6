//go:build unix

package harvest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// BenchmarkCorpus harvests real feeds into an empty SQLite store, whose
// vocabulary must learn all their words.
func BenchmarkCorpus(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "corpus/feeds"), "*"))
	var plans []store.Plan
	for _, path := range paths {
		address, err := harvest.FileURL(path)
		if err != nil {
			b.Fatal(err)
		}
		plans = append(plans, store.Plan{Origin: store.Origin{URL: address}})
	}
	for name, rules := range map[string][]store.Rule{"plain": nil, "rule": {{Query: "sponsored OR giveaway", Action: store.ReadAction}}} {
		b.Run(name, func(b *testing.B) {
			var spent time.Duration
			var entries int64
			for b.Loop() {
				harvester, follow := newServer(b, rules...)
				spent += follow(plans)
				entries += harvester.Stats.Entries.Load()
			}
			b.ReportMetric(spent.Seconds()*1e6/float64(entries), "CPU-µs/entry")
		})
	}
}

// newServer returns a harvester on an empty store, and a function that has it
// fetch sources and returns the CPU time that this took.
func newServer(b *testing.B, rules ...store.Rule) (*harvest.Harvester, func([]store.Plan) time.Duration) {
	db, client := storetest.Open(b, storetest.SQLite(b)), fetch.New(fetch.Options{Offline: true})
	harvester := harvest.New(db, client, harvest.Config{})
	operator, err := app.New(db, client).SetUp(b.Context(), "", "")
	if err != nil {
		b.Fatal(err)
	}
	for _, rule := range rules {
		if _, err := operator.InsertRule(b.Context(), rule, nil); err != nil {
			b.Fatal(err)
		}
	}
	return harvester, func(plans []store.Plan) time.Duration {
		began := cpuTime(b)
		if _, err := operator.Follow(b.Context(), plans); err != nil {
			b.Fatal(err)
		}
		harvester.RunDue(b.Context())
		return cpuTime(b) - began
	}
}

// BenchmarkCatalogue loads a catalogue into SQLite, then reloads it with one
// fiche changed. Its figures are the process's CPU time for each fiche.
func BenchmarkCatalogue(b *testing.B) {
	for _, fiches := range []int{40_000, 400_000} {
		b.Run(strconv.Itoa(fiches), func(b *testing.B) {
			for b.Loop() {
				load, reload := loadCatalogue(b, fiches)
				b.ReportMetric(load.Seconds()*1e6/float64(fiches), "load-CPU-µs/fiche")
				b.ReportMetric(reload.Seconds()*1e6/float64(fiches), "reload-CPU-µs/fiche")
			}
		})
	}
}

func loadCatalogue(b *testing.B, fiches int) (load, reload time.Duration) {
	data := generatedCatalogue(fiches)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/data.xml" {
			_, _ = w.Write(data) // the client reports a failure
		}
	}))
	defer site.Close()
	harvester, follow := newServer(b)
	run := func(wantWritten int) time.Duration {
		before := harvester.Stats.Entries.Load()
		spent := follow([]store.Plan{{Origin: store.Origin{URL: site.URL + "/data.xml"}}})
		if written := harvester.Stats.Entries.Load() - before; written != int64(wantWritten) || harvester.Stats.Failures.Load() > 0 {
			b.Fatalf("wrote %d fiches, want %d; %d failures", written, wantWritten, harvester.Stats.Failures.Load())
		}
		return spent
	}
	load = run(fiches)
	data[bytes.LastIndex(data, []byte("<titre>"))+len("<titre>")] = 'X'
	return load, run(1)
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// generatedCatalogue gives each fiche words of natural frequencies, and three of 2,000 keywords.
func generatedCatalogue(fiches int) []byte {
	const keywords = 2000
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 3, 100_000)
	words := func(n int) (text []byte) {
		for range n {
			text = append(strconv.AppendUint(append(text, "mo"...), zipf.Uint64(), 36), ' ')
		}
		return text
	}
	data := []byte(`<base><base-metadata><authority>example.org</authority><base-name>docs</base-name></base-metadata><corpus corpus-name="c">`)
	for i := range fiches {
		data = fmt.Appendf(data, `<fiche fiche-id="%d"><titre>%s</titre><soustitre>%s</soustitre><href>https://example.org/docs/%[1]d</href><lang>fr</lang>`+
			`<date>%[4]d</date><complement>%s</complement><attr ns="sct" key="authors"><val>%s</val></attr></fiche>`+"\n",
			i, words(8), words(14), 1990+random.IntN(35), words(4), words(2))
	}
	data = append(data, `</corpus><thesaurus thesaurus-name="t">`...)
	for i := range keywords {
		data = fmt.Appendf(data, `<motcle motcle-id="%d"><lib xml:lang="fr">%s</lib><lib xml:lang="en">%s</lib></motcle>`+"\n", i, words(2), words(2))
	}
	data = append(data, `</thesaurus><indexation-group corpus-path="c" thesaurus-path="t">`...)
	for i := range 3 * fiches {
		data = fmt.Appendf(data, `<indexation fiche-id="%d" motcle-id="%d"/>`+"\n", i/3, random.IntN(keywords))
	}
	return append(data, "</indexation-group></base>"...)
}
