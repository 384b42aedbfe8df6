package rig

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
)

// A Harvest is what one round of fetching cost the server and its database together.
type Harvest struct {
	Wall    time.Duration
	CPU     float64 // in seconds
	Memory  float64 // the peak of the proportional set size, in MiB
	Traffic origin.Traffic
}

func (h Harvest) String() string {
	return fmt.Sprintf("%.2f CPU-s in %.1f s, %.0f MiB, %+v", h.CPU, h.Wall.Seconds(), h.Memory, h.Traffic)
}

// Harvest measures start, and the wait until the origin has served so many
// feeds and each of the items, if any, is both counted and searchable. The CPU
// time includes all that the server does until it goes idle.
func (s *Server) Harvest(o *origin.Origin, feeds int, items []*origin.Item, start func()) (h Harvest) {
	rare := len(origin.Hits(items, origin.RareRank))
	done := func() bool {
		if o.FeedsServed() < feeds { // asked first, as it costs the server nothing
			return false
		}
		if len(items) == 0 {
			return true
		}
		_, unread := s.Counters()
		Check(unread <= len(items), "%d entries, want %d", unread, len(items))
		var p Page
		if unread == len(items) {
			s.Call("GET", SearchPath(origin.Word(origin.RareRank)), "", &p)
		}
		return unread == len(items) && p.Total == rare
	}
	o.Take()
	peak, before, began := s.procs.watch(), sum(s.procs.cpu()), time.Now()
	start()
	for !done() {
		Check(time.Since(began) < 10*time.Minute, "timed out with %d of %d feeds fetched", o.FeedsServed(), feeds)
		time.Sleep(max(10*time.Millisecond, time.Since(began)/50))
	}
	h.Wall = time.Since(began)
	s.procs.settle()
	s.procs.checkAlive()
	h.CPU, h.Memory, h.Traffic = sum(s.procs.cpu())-before, sum(peak()), o.Take()
	return h
}

// Times are those of some requests, in milliseconds.
type Times []float64

// Percentile returns the time within which p in a hundred were answered.
func (t Times) Percentile(p int) float64 { return slices.Sorted(slices.Values(t))[len(t)*p/100] }

// Time returns how long fn takes, in milliseconds.
func Time(fn func()) float64 {
	began := time.Now()
	fn()
	return time.Since(began).Seconds() * 1000
}

// A Load is how a server bore one kind of request.
type Load struct {
	Times     Times   // with one client
	PerSecond float64 // with four
	CPU       float64 // in milliseconds a request
}

func (l Load) String() string {
	return fmt.Sprintf("median %.2f ms, p99 %.2f ms of %d; %.0f a second; %.2f CPU-ms each",
		l.Times.Percentile(50), l.Times.Percentile(99), len(l.Times), l.PerSecond, l.CPU)
}

// Load measures latency with one client, then throughput with four. Each loop
// ends after limit requests or after the duration.
func (s *Server) Load(limit int, duration time.Duration, request func(i int) error) Load {
	before := sum(s.procs.cpu())
	single := loop(1, limit, duration, request)
	began := time.Now()
	parallel := loop(4, limit, duration, request)
	return Load{
		Times:     single,
		PerSecond: float64(len(parallel)) / time.Since(began).Seconds(),
		CPU:       (sum(s.procs.cpu()) - before) * 1000 / float64(len(single)+len(parallel)),
	}
}

func loop(clients, limit int, duration time.Duration, request func(i int) error) Times {
	var wg sync.WaitGroup
	var next atomic.Int64
	times, failed, began := make([]Times, clients), make([]error, clients), time.Now()
	for c := range clients {
		wg.Go(func() {
			for failed[c] == nil {
				i := int(next.Add(1)) - 1
				if i >= limit || i > 0 && time.Since(began) > duration {
					return
				}
				times[c] = append(times[c], Time(func() { failed[c] = request(i) }))
			}
		})
	}
	wg.Wait()
	Must(errors.Join(failed...))
	return slices.Concat(times...)
}
