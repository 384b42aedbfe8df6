package portal_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// BenchmarkPortal has four clients ask a portal of 40,000 entries from 32
// members, in which one entry in fifty is a copy of another member's.
func BenchmarkPortal(b *testing.B) {
	const members, each, clients = 32, 1250, 4
	server := webtest.Start(b, storetest.SQLite(b))
	owner := server.Account(b, "owner")
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 3, 50_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			text.WriteString("mo" + strconv.FormatUint(zipf.Uint64(), 36) + " ")
		}
		return text.String()
	}
	var subscriptions []int64
	for m := range members {
		url := fmt.Sprintf("https://site%d.example/feed", m)
		subscriptions = append(subscriptions, storetest.Subscribe(b, owner.Library, url, ""))
		entries := make([]store.Content, each)
		for i := range entries {
			link := fmt.Sprint(url, "/", i)
			if i%50 == 0 {
				link = fmt.Sprint("https://common.example/", m/2, "/", i)
			}
			entries[i] = store.Content{
				GUID: link, Link: link, Title: words(8), HTML: "<p>" + words(300) + "</p>", Language: "en",
				Keywords: strings.Fields(words(3)), Published: time.Date(2010, 1, 4*i, m, 0, 0, 0, time.UTC),
			}
		}
		storetest.Publish(b, server.Store, url, entries...)
	}
	if err := owner.PublishAs(b.Context(), "net", subscriptions); err != nil {
		b.Fatal(err)
	}

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	var visitor atomic.Int32
	get := func(path string) time.Duration {
		request := must(http.NewRequestWithContext(b.Context(), http.MethodGet, server.URL+"/p/net/"+path, nil))
		n := visitor.Add(1)
		request.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", byte(n>>8), byte(n)))
		began := time.Now()
		response, err := client.Do(request)
		if err != nil || response.StatusCode != http.StatusOK {
			panic(fmt.Sprint(path, response, err))
		}
		defer response.Body.Close()
		must(io.Copy(io.Discard, response.Body))
		return time.Since(began)
	}
	b.Logf("the first request, which reads every entry: %v", get(""))
	for _, tt := range [...]struct{ name, path string }{
		{"page", ""}, {"boxes", "?view=sites"}, {"feed", "feed.atom"}, {"rare word", "search?q=mozz"}, {"common word", "search?q=mo1"},
		{"Scrutari", "json?type=q-fiche&version=3&limit=100&q=mozz"},
	} {
		b.Run(tt.name, func(b *testing.B) {
			times := make([]time.Duration, b.N)
			var asking sync.WaitGroup
			for c := range clients {
				asking.Go(func() {
					for i := c; i < len(times); i += clients {
						times[i] = get(tt.path)
					}
				})
			}
			asking.Wait()
			slices.Sort(times)
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
			b.ReportMetric(times[b.N/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[b.N*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
