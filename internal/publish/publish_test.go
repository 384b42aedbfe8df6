package publish_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/publish"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// A site is a folder that is served on loopback, and published a day later each time.
type site struct {
	*testing.T
	publish.Job
	now time.Time
}

func newSite(t *testing.T) *site {
	dir := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return &site{T: t, now: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), Job: publish.Job{
		Survey: survey.Options{Base: survey.Base(server.URL + "/"), Inputs: []survey.Input{survey.Folder{Path: dir}}},
		Layout: publish.Layout{Items: 5}, Out: dir, StateFile: filepath.Join(dir, ".sheaf-state"),
	}}
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, text string) {
	s.check(os.WriteFile(filepath.Join(s.Out, name), []byte(text), 0o666))
}

// post writes the pages of a range of numbers. Every seventh has no date.
func (s *site) post(from, to int) {
	for n := from; n < to; n++ {
		date := time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(`<time datetime="2006-01-02"></time>`)
		if n%7 == 0 {
			date = ""
		}
		s.write(fmt.Sprint(n, ".html"), fmt.Sprintf("<title>Post %d</title>%s", n, date))
	}
}

func (s *site) publish() *publish.Report {
	s.Helper()
	s.now = s.now.AddDate(0, 0, 1)
	report, err := s.Job.Run(s.Context(), s.now, survey.Silent{})
	s.check(err)
	return report
}

// list makes a list of so many long addresses the only input.
func (s *site) list(n int) {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "/%05d/%s&é priority=0.25 lastmod=2024-03\n", i, strings.Repeat("x", 50))
	}
	s.write("list", text.String())
	s.Survey.Inputs = []survey.Input{survey.List{Glob: filepath.Join(s.Out, "list")}}
}

func (s *site) parse(address string) *feed.Feed {
	s.Helper()
	file, err := os.Open(filepath.Join(s.Out, s.Survey.Base.Relative(address)))
	s.check(err)
	defer file.Close()
	f, err := sheaf.Parse(file)
	s.check(err)
	return f
}

func TestArchivesStayAsTheyAre(t *testing.T) {
	s := newSite(t)
	s.post(0, 1020)
	s.publish()
	sizes := func() (got []int) {
		for at := "feed.atom"; at != ""; {
			f := s.parse(at)
			got, at = append(got, len(f.Entries)), feed.FirstLink(f.Links, feed.RelPrevArchive)
		}
		return got
	}
	expect := func(report *publish.Report, archivesWritten int, want ...int) {
		t.Helper()
		written := slices.DeleteFunc(report.Written, func(name string) bool {
			return !strings.HasPrefix(name, "feed-archive/") || !strings.HasSuffix(name, ".atom")
		})
		if got := sizes(); !slices.Equal(got, want) || len(written) != archivesWritten {
			t.Errorf("sizes = %v, wrote %v; want %v and %d archives", got, written, want, archivesWritten)
		}
	}
	expect(s.publish(), 0, 5, 15, 1000)
	s.post(1020, 1024)
	expect(s.publish(), 0, 9, 15, 1000)
	s.post(1024, 1025)
	expect(s.publish(), 2, 5, 5, 15, 1000) // the one before it gains its next-archive link

	for _, e := range s.parse("feed-archive/3.atom").Entries {
		s.check(os.Remove(filepath.Join(s.Out, s.Survey.Base.Relative(e.Link))))
	}
	expect(s.publish(), 1, 5, 15, 1000)
	s.post(1025, 1030)
	if s.publish(); !strings.HasSuffix(feed.FirstLink(s.parse("feed.rss").Links, feed.RelPrevArchive), "/4.rss") {
		t.Error("the number of an emptied archive is used again")
	}
}

func TestAServerGetsEveryPage(t *testing.T) {
	s := newSite(t)
	for round := range 3 {
		s.post(40*round, 40*round+40)
		s.publish()
	}
	for _, name := range []string{"feed.atom", "feed.rss", "feed.json", "sitemap.xml", "scrutari-info.xml", "scrutari-header.xml"} {
		t.Run(name, func(t *testing.T) {
			st := storetest.Open(t, storetest.SQLite(t))
			client := fetch.New(fetch.Options{Offline: true, AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, PageInterval: 1})
			defer client.Close()
			account, err := st.CreateAccount(t.Context(), store.Account{Name: "desk"})
			if err != nil {
				t.Fatal(err)
			}
			user, plan := app.New(st, client).As(account), store.Plan{Origin: store.Origin{URL: s.Survey.Base.File(name)}}
			plan.Archive = true
			if _, err := user.SubscribeAll(t.Context(), []store.Plan{plan}); err != nil {
				t.Fatal(err)
			}
			harvest.New(st, client, harvest.Config{}).RunDue(t.Context())
			found, err := user.Items(t.Context(), store.Query{})
			titles := map[string]bool{}
			for _, item := range found.Items {
				titles[item.Title] = true
			}
			if err != nil || len(found.Items) != 120 || len(titles) != 120 {
				t.Errorf("%d entries with %d titles, %v; want 120", len(found.Items), len(titles), err)
			}
		})
	}
}

func TestSitemapsSplitBySize(t *testing.T) {
	s := newSite(t)
	s.Sitemap.MaxBytes = 20_000
	s.list(500)
	s.publish()
	index, total := s.parse("sitemap.xml"), 0
	var files []string
	for i, part := range index.Entries {
		files = append(files, filepath.Join(s.Out, s.Survey.Base.Relative(part.Link)))
		info, err := os.Stat(files[i])
		s.check(err)
		if total += len(s.parse(part.Link).Entries); info.Size() > 20_000 || info.Size() < 19_000 && i < len(index.Entries)-1 {
			t.Errorf("%s has %d bytes", part.Link, info.Size())
		}
	}
	if total != 500 {
		t.Errorf("%d addresses in all", total)
	}

	// A removal moves no page's date, yet crawlers must fetch that sitemap again.
	s.list(499)
	s.publish()
	for i, part := range s.parse("sitemap.xml").Entries {
		if moved := part.Updated.Equal(s.now); moved != (i == len(files)-1) {
			t.Errorf("%s is dated %v", part.Link, part.Updated)
		}
	}

	for schema, files := range map[string][]string{"sitemap.xsd": files, "siteindex.xsd": {filepath.Join(s.Out, "sitemap.xml")}} {
		args := append([]string{"--noout", "--nonet", "--schema", testenv.Shared(t, "specs/schemas/"+schema)}, files...)
		if output, err := exec.CommandContext(t.Context(), testenv.Program(t, "xmllint"), args...).CombinedOutput(); err != nil {
			t.Errorf("xmllint: %v\n%s", err, output)
		}
	}
}

func TestAFailureReplacesNothing(t *testing.T) {
	s := newSite(t)
	s.post(0, 3)
	s.publish()
	before, _ := filepath.Glob(filepath.Join(s.Out, "*"))
	s.post(3, 4)
	s.StateFile = filepath.Join(s.Out, "missing-link", "state")
	s.check(os.Symlink("nowhere", filepath.Dir(s.StateFile)))
	if _, err := s.Job.Run(t.Context(), s.now, survey.Silent{}); err == nil {
		t.Error("a state that cannot be saved is no error")
	}
	after, _ := filepath.Glob(filepath.Join(s.Out, "*"))
	if n := len(s.parse("sitemap.xml").Entries); n != 3 || len(after) != len(before)+2 {
		t.Errorf("the sitemap has %d addresses, and the folder %v", n, after)
	}
}

func TestIndexNowResumesAtTheFailedBatch(t *testing.T) {
	s := newSite(t)
	s.list(notify.MaxSubmission + 10)
	s.publish()
	var batches []int
	heard := map[string]int{}
	engine := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var submission notify.Submission
		err := json.NewDecoder(r.Body).Decode(&submission)
		if batches = append(batches, len(submission.URLs)); err != nil || len(batches) == 2 {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		for _, address := range submission.URLs {
			heard[address]++
		}
	}))
	defer engine.Close()
	a := publish.Announcer{
		Speaker:  notify.Speaker{Client: fetch.New(fetch.Options{Unguarded: true})},
		Services: []publish.Service{{Protocol: publish.IndexNow, Endpoint: engine.URL}}, Answered: func(publish.Answer) {},
	}
	for range 3 {
		s.check(a.CatchUp(t.Context(), s.publish().State, s.StateFile))
	}
	if diff := cmp.Diff([]int{notify.MaxSubmission, 10, 10}, batches); diff != "" || len(heard) != notify.MaxSubmission+10 {
		t.Errorf("%d addresses heard\n%s", len(heard), diff)
	}
}
