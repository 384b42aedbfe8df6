package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"runtime/metrics"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/version"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// An exposition is Prometheus's text format. No library writes it, as each sets
// itself up whenever the program starts, whatever the command: Prometheus's own
// builds its protocol buffers, and VictoriaMetrics's reads /proc and has no help texts.
type exposition []byte

// family begins the samples of one name.
func (e *exposition) family(name, kind, help string) {
	*e = fmt.Appendf(*e, "# HELP %[1]s %[3]s\n# TYPE %[1]s %[2]s\n", name, kind, help)
}

func (e *exposition) sample(series string, value float64) {
	*e = fmt.Appendf(*e, "%s %s\n", series, strconv.FormatFloat(value, 'f', -1, 64))
}

func (e *exposition) single(name, kind, help string, value float64) {
	e.family(name, kind, help)
	e.sample(name, value)
}

// A meter counts requests since the server began.
type meter struct {
	began  time.Time
	bounds []float64 // of the buckets, in seconds

	mu     sync.Mutex
	series map[outcome]*histogram
}

// An outcome has a route's pattern and not a request's path, so there are few.
type outcome struct {
	route  string
	status int
}

type histogram struct {
	within  []int // each of the bounds
	count   int
	seconds float64
}

func newMeter() *meter {
	return &meter{began: time.Now(), bounds: []float64{.001, .005, .025, .1, .5, 2.5, 10}, series: map[outcome]*histogram{}}
}

func (m *meter) add(o outcome, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	h := m.series[o]
	if h == nil {
		h = &histogram{within: make([]int, len(m.bounds))}
		m.series[o] = h
	}
	h.count++
	h.seconds += took.Seconds()
	for i, bound := range m.bounds {
		if took.Seconds() <= bound {
			h.within[i]++
		}
	}
}

func (e *exposition) requests(m *meter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	const name = "sheaf_http_request_duration_seconds"
	e.family(name, "histogram", "Requests that this node has answered.")
	inOrder := func(a, b outcome) int { return cmp.Or(cmp.Compare(a.route, b.route), a.status-b.status) }
	for _, o := range slices.SortedFunc(maps.Keys(m.series), inOrder) {
		h, labels := m.series[o], fmt.Sprintf(`route=%q,status="%d"`, o.route, o.status)
		for i, bound := range m.bounds {
			e.sample(fmt.Sprintf(`%s_bucket{%s,le="%g"}`, name, labels, bound), float64(h.within[i]))
		}
		e.sample(name+"_bucket{"+labels+`,le="+Inf"}`, float64(h.count))
		e.sample(name+"_sum{"+labels+"}", h.seconds)
		e.sample(name+"_count{"+labels+"}", float64(h.count))
	}
}

func (e *exposition) census(c store.Census) {
	e.single("sheaf_accounts", "gauge", "Accounts.", float64(c.Accounts))
	e.single("sheaf_entries", "gauge", "Entries, once for each account that has them.", float64(c.Items))
	e.single("sheaf_sources", "gauge", "Sources.", float64(c.Sources))
	e.single("sheaf_sources_failing", "gauge", "Sources whose last fetch failed.", float64(c.Failing))
	e.single("sheaf_sources_due", "gauge", "Sources that are waiting to be fetched.", float64(c.Due))
	e.single("sheaf_poll_lag_seconds", "gauge", "How long the first of them has waited.", c.Lag.Seconds())
}

func (e *exposition) process(began time.Time) {
	e.family("sheaf_build_info", "gauge", "Always 1.")
	e.sample(fmt.Sprintf("sheaf_build_info{version=%q}", version.Current().Version), 1)
	e.single("process_start_time_seconds", "gauge", "When this node began.", float64(began.Unix()))
	now := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(now)
	e.single("go_goroutines", "gauge", "Goroutines.", float64(now[0].Value.Uint64()))
	e.single("go_memstats_heap_alloc_bytes", "gauge", "Bytes of objects on the heap.", float64(now[1].Value.Uint64()))
}

// serveMetrics answers an administrator's key, password or session.
func serveMetrics(s *site.Site, m *meter) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		u, err := s.User(r)
		if errors.Is(err, fault.Unauthorized) {
			u, err = s.Caller(r)
		}
		var census store.Census
		if err == nil {
			census, err = u.Census(r.Context())
		}
		if err != nil {
			s.Fail(w, r, err)
			return
		}
		var e exposition
		e.census(census)
		if h := s.Harvester; h != nil {
			e.single("sheaf_polls_total", "counter", "Fetches of sources by this node.", float64(h.Stats.Polls.Load()))
			e.single("sheaf_poll_failures_total", "counter", "Those of them that failed.", float64(h.Stats.Failures.Load()))
			e.single("sheaf_harvested_entries_total", "counter", "Entries that this node has stored.", float64(h.Stats.Entries.Load()))
		}
		e.requests(m)
		e.process(m.began)
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(e)
	}
}
