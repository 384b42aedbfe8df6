package harvest_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// packed returns a gzip file of a start, 65 MiB of comments, and an end.
func packed(r *rig, start, end string) string {
	member := func(text string) string {
		var file bytes.Buffer
		z := gzip.NewWriter(&file)
		_, _ = z.Write([]byte(text)) // Close reports a failure
		r.check(z.Close())
		return file.String()
	}
	return member(start) + strings.Repeat(member("<!--"+strings.Repeat(" ", 1<<20)+"--><x/>"), 65) + member(end)
}

func TestAGzipFileUnpacksOnlyAsFarAsItsKindMay(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	r.site.serve("/feed.gz", packed(r, "<rss><channel>", "<item><title>Beyond</title></item></channel></rss>"))
	r.failsWith(r.subscribe("/feed.gz"), "unpacks to too many bytes")
	r.site.serve("/data.gz", packed(r, `<base><corpus corpus-name="c">`, `<fiche fiche-id="1"><titre>Last</titre></fiche></corpus></base>`))
	r.subscribe("/data.gz")
	r.shows("Last")
}

func TestAFeedOfTooManyEntriesIsRefusedWhole(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	r.site.serve("/feed", rss(strings.Repeat("<item><title>Again</title></item>", 200_001)))
	r.failsWith(r.subscribe("/feed"), "more entries than the limit of 200000")
	r.shows()
}

func TestOverlongAddressesAreDropped(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	long := r.site.URL + "/" + strings.Repeat("a", 20_000)
	r.site.serve("/feed", rss("<link>"+long+"</link><item><title>Kept</title><guid>"+long+"</guid><link>"+long+"</link></item>"))
	id := r.subscribe("/feed")
	item := r.items(r.user)[0]
	r.same([]string{item.Title, item.GUID, item.Link, r.source(id).SiteURL}, []string{"Kept", "", "", ""})
}

func TestAPageThatIsTooLargeSaysSo(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	r.site.serve("/news", "<!doctype html><body><p>"+strings.Repeat("tide ", 4<<20))
	r.failsWith(r.subscribe("/news"), "larger than the limit of 16 MiB")
}

func TestADiagnosisUnpacksNoMoreThanAFeed(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	r.site.serve("/feed.gz", packed(r, "<rss><channel>", "</channel></rss>"))
	origin := store.Origin{URL: r.site.URL + "/feed.gz", Options: store.Options{Trusted: true}}
	report, err := harvest.Diagnose(t.Context(), fetch.New(fetch.Options{Offline: true}), origin)
	r.check(err)
	r.same(slices.ContainsFunc(report.Findings, func(f feed.Finding) bool { return f.Code == feed.OverLimit }), true)
}
