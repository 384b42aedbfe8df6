// Package harvest keeps sources current.
//
// A [Harvester] leases due sources from the store and queues them by host. A
// poll downloads one, compares it with what is stored, and prepares only the
// entries that changed. The saver commits the results of many polls together.
// Between its polls, a crawl does a source's jobs: the pages of its archive or its site.
// When to poll (schedule.go) and what changed (changes.go) are pure functions.
package harvest

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	defaultWorkers = 64
	// slowReserve is how many times Workers may be running while they wait on slow hosts.
	slowReserve = 16
	defaultTerm = 15 * time.Second
	// tick is how often to look for sources that time or another node has made due.
	tick          = time.Second
	sweepInterval = time.Hour
)

// A Config tunes a [Harvester]. Its zero value is the default.
type Config struct {
	// Workers is how many sources to fetch at a time.
	Workers int
	// Retain, if set, is how long entries are kept; see [store.Store.Expire].
	Retain time.Duration
	// Term is how long a dead node keeps its sources.
	Term time.Duration
	Log  *slog.Logger
}

// A Harvester is one node's share of the polling.
type Harvester struct {
	// Stats count what it has done since it was made.
	Stats struct{ Polls, Failures, Entries atomic.Int64 }

	store  *store.Store
	client *fetch.Client
	config Config
	log    *slog.Logger
	node   int64

	held       *held
	hosts      hosts
	processors chan struct{}
	buffers    sync.Pool
	saver      *saver
}

// New returns a harvester. It tells the time by the store's clock.
func New(s *store.Store, client *fetch.Client, config Config) *Harvester {
	config.Workers = cmp.Or(config.Workers, defaultWorkers)
	config.Term = cmp.Or(config.Term, defaultTerm)
	return &Harvester{
		store:  s,
		client: client,
		config: config,
		log:    cmp.Or(config.Log, slog.New(slog.DiscardHandler)),
		node:   rand.Int64(),
		hosts:  hosts{queues: map[string]*queue{}},
		// Twice the cores, since a poll that holds one also waits for the store.
		processors: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
		held:       newHeld(),
	}
}

// Run harvests until ctx ends, outlasting any failure of the database. It then
// stores what is already prepared, and hands its other sources back.
func (h *Harvester) Run(ctx context.Context) {
	var chores sync.WaitGroup
	chores.Go(func() { every(ctx, tick, func() { h.fetchIcons(ctx) }) })
	chores.Go(func() { h.crawlSites(ctx) })
	chores.Go(func() { every(ctx, sweepInterval, func() { h.sweep(ctx) }) })
	h.dispatch(ctx, false)
	chores.Wait()
}

// RunDue does all that is due, and returns. It must not overlap another run.
func (h *Harvester) RunDue(ctx context.Context) {
	h.dispatch(ctx, true)
	h.crawlDue(ctx)
	h.fetchIcons(ctx)
	h.sweep(ctx)
}

func (h *Harvester) dispatch(ctx context.Context, untilIdle bool) {
	// Saving goes on for a moment after ctx has ended.
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSaving()
	h.saver = &saver{h, make(chan submission), make(chan struct{}, 1)}
	var workers, saver, renewer sync.WaitGroup
	saver.Go(func() { h.saver.run(saving) })
	renewer.Go(func() { every(saving, h.config.Term/3, func() { h.renew(saving) }) })

	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for limit := h.config.Workers; ctx.Err() == nil; {
		idle := len(h.held.sources()) == 0
		if started := h.fill(ctx, limit, &workers); untilIdle && idle && !started {
			break
		}
		limit = h.config.Workers
		select {
		case <-ctx.Done():
		case <-ticker.C:
			if len(h.processors) == 0 {
				// Any workers are only waiting on slow hosts, which must not hold up the rest.
				limit = min(h.hosts.running()+limit, slowReserve*limit)
			}
		case <-h.held.freed:
		case <-h.store.Requested():
		}
	}

	defer time.AfterFunc(h.config.Term, stopSaving).Stop()
	workers.Wait()
	close(h.saver.incoming)
	saver.Wait()
	h.report(saving, "handing sources back", h.store.Resign(saving, h.node))
	stopSaving()
	renewer.Wait()
}

// fill leases sources for the free workers, and reports whether it got any.
func (h *Harvester) fill(ctx context.Context, limit int, workers *sync.WaitGroup) (started bool) {
	for free := limit - h.hosts.running(); free > 0; {
		ends := time.Now().Add(h.config.Term)
		leases, more, err := h.store.Lease(ctx, h.claim(free))
		h.report(ctx, "leasing sources", err)
		if err != nil {
			break
		}
		h.held.add(leases, ends)
		for _, lease := range leases {
			if host := lease.Host(); h.hosts.push(host, lease) {
				workers.Go(func() { h.serve(ctx, host) })
				free--
			}
		}
		started = started || len(leases) > 0
		if !more || free < limit/2 {
			break // the last few workers are not worth a commit
		}
	}
	return started
}

func (h *Harvester) claim(n int) store.Claim {
	return store.Claim{Node: h.node, Limit: n, PerHost: leasesPerHost, Term: h.config.Term}
}

// serve polls a host's sources until its queue is empty.
func (h *Harvester) serve(ctx context.Context, host string) {
	for lease := h.hosts.pop(host); lease != nil; lease = h.hosts.pop(host) {
		if h.held.lapsed(lease) {
			h.held.drop(lease) // the host may be another node's by now
		} else {
			h.poll(ctx, lease)
		}
	}
	if h.hosts.running() == 0 {
		nudge(h.saver.quiet)
	}
}

func (h *Harvester) renew(ctx context.Context) {
	sources, began := h.held.sources(), time.Now()
	if len(sources) == 0 {
		return
	}
	err := h.store.Renew(ctx, h.node, sources, h.config.Term)
	if h.report(ctx, "renewing leases", err); err == nil {
		h.held.extend(began.Add(h.config.Term))
	}
}

func (h *Harvester) sweep(ctx context.Context) {
	if h.config.Retain > 0 {
		h.report(ctx, "removing old entries", h.store.Expire(ctx, h.store.Now().Add(-h.config.Retain)))
	}
	h.report(ctx, "removing unused sources", h.store.Sweep(ctx))
}

// report logs a failure that nobody waits for, unless stopping caused it.
func (h *Harvester) report(ctx context.Context, doing string, err error) {
	if err != nil && ctx.Err() == nil {
		h.log.Error("harvest failed", "while", doing, "error", err)
	}
}

// every calls fn now and after each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, fn func()) {
	for ctx.Err() == nil {
		fn()
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
}

// nudge signals on a channel with room for one, unless a signal is waiting.
func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
