// Package origin is a made-up web of feeds on loopback, the same on every run:
// RSS and Atom with 3 KB of HTML an item, words drawn by Zipf's law from 50,000,
// gzip and validators. Every address in it points back to it.
package origin

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Traffic is what the origin saw during one phase.
type Traffic struct {
	FeedRequests int `json:"feed_requests"`
	NotModified  int `json:"not_modified"`
	Other        int `json:"other_requests"` // home pages, icons, anything else
	FeedBytes    int `json:"feed_bytes"`
	PeakPerHost  int `json:"peak_per_host"`
}

// An Origin serves the feeds, on one loopback address per host.
type Origin struct {
	// Epoch is the date of each feed's first item, and Pace the time to the next.
	Epoch time.Time
	Pace  time.Duration

	delay time.Duration
	icon  []byte
	words []string
	made  int

	mu        sync.Mutex
	byURL     map[string]*Feed
	listeners []net.Listener
	advanced  bool
	traffic   Traffic
	served    map[int]bool
	active    map[string]int
}

// New returns an origin with no feed, which waits before each answer.
func New(delay time.Duration) *Origin {
	o := &Origin{byURL: map[string]*Feed{}, delay: delay, served: map[int]bool{}, active: map[string]int{}}
	o.Epoch, o.Pace = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC), 24*time.Hour
	var icon bytes.Buffer
	_ = png.Encode(&icon, image.NewGray(image.Rect(0, 0, 16, 16))) // a buffer never fails
	o.icon = icon.Bytes()
	for rank := range vocabulary {
		o.words = append(o.words, Word(rank))
	}
	return o
}

// Add starts to serve the next n feeds, with so many items each.
func (o *Origin) Add(n, items int) ([]*Feed, error) {
	return o.add(n, func(_ int, f *Feed) { o.generate(f, items) })
}

// AddDocuments starts to serve documents of the caller's.
func (o *Origin) AddDocuments(documents ...[]byte) ([]*Feed, error) {
	return o.add(len(documents), func(i int, f *Feed) {
		var packed bytes.Buffer
		z, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, _ = z.Write(documents[i]) // a buffer never fails
		z.Close()
		f.window, f.items, f.bodies = 1, []*Item{{Published: o.Epoch}}, [][]byte{packed.Bytes()}
	})
}

// Renew replaces the items of feeds by so many newer ones.
func (o *Origin) Renew(feeds []*Feed, items int) {
	for _, f := range feeds {
		renewed := *f
		renewed.first += f.window
		o.generate(&renewed, items)
		o.locked(func() { *f = renewed })
	}
}

func (o *Origin) add(n int, fill func(i int, f *Feed)) ([]*Feed, error) {
	var feeds []*Feed
	var host string
	for i := range n {
		if h := o.made / feedsPerHost; i == 0 || o.made%feedsPerHost == 0 {
			l, err := net.Listen("tcp", fmt.Sprintf("127.0.%d.%d:0", 1+h/250, 1+h%250))
			if err != nil {
				return nil, err
			}
			o.listeners, host = append(o.listeners, l), l.Addr().String()
			go func() { _ = http.Serve(l, o) }() // until Close
		}
		f := &Feed{host: host, path: fmt.Sprintf("/feed/%d.xml", o.made), number: o.made}
		fill(i, f)
		o.locked(func() { o.byURL[f.URL()] = f })
		feeds = append(feeds, f)
		o.made++
	}
	return feeds, nil
}

// Close stops serving the feeds added so far, and frees them.
func (o *Origin) Close() {
	for _, l := range o.listeners {
		l.Close()
	}
	o.listeners = nil
	o.locked(func() { clear(o.byURL) })
}

func (o *Origin) locked(fn func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	fn()
}

func (o *Origin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var f *Feed
	version := 0
	o.locked(func() {
		if f = o.byURL["http://"+r.Host+r.URL.Path]; f != nil {
			f = new(*f) // as it is now, though it be renewed
		}
		o.active[r.Host]++
		o.traffic.PeakPerHost = max(o.traffic.PeakPerHost, o.active[r.Host])
		if f == nil {
			o.traffic.Other++
		} else if o.advanced {
			version = len(f.bodies) - 1
		}
	})
	time.Sleep(o.delay)
	// Released before answering, so a client's next request never overlaps this one.
	o.locked(func() { o.active[r.Host]-- })

	switch {
	case f != nil:
		o.serveFeed(w, r, f, version)
	case r.URL.Path == "/":
		fmt.Fprint(w, `<!doctype html><title>Home</title><link rel="icon" href="/favicon.ico">`)
	case r.URL.Path == "/favicon.ico":
		_, _ = w.Write(o.icon)
	default:
		http.NotFound(w, r)
	}
}

func (o *Origin) serveFeed(w http.ResponseWriter, r *http.Request, f *Feed, version int) {
	etag := fmt.Sprintf(`"v%d"`, f.first+version)
	modified := f.items[f.window-1+version].Published.Format(http.TimeFormat)
	w.Header().Set("ETag", etag)
	w.Header().Set("Last-Modified", modified)
	match := r.Header.Get("If-None-Match")
	fresh := match == etag || match == "" && r.Header.Get("If-Modified-Since") == modified

	var body []byte
	if fresh {
		w.WriteHeader(http.StatusNotModified)
	} else {
		body = f.bodies[version]
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
		} else {
			z, _ := gzip.NewReader(bytes.NewReader(body))
			body, _ = io.ReadAll(z)
		}
		w.Header().Set("Content-Type", "application/xml; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body)
	}
	o.locked(func() {
		o.served[f.number] = true
		o.traffic.FeedRequests++
		o.traffic.FeedBytes += len(body)
		if fresh {
			o.traffic.NotModified++
		}
	})
}

// Advance gives one feed in ten a new item; its oldest item leaves the feed.
func (o *Origin) Advance() { o.locked(func() { o.advanced = true }) }

// Published returns every item that f has shown so far.
func (o *Origin) Published(f *Feed) (items []*Item) {
	o.locked(func() {
		if items = f.items; !o.advanced {
			items = items[:f.window]
		}
	})
	return items
}

// FeedsServed returns how many different feeds were asked for since the last Take.
func (o *Origin) FeedsServed() (n int) {
	o.locked(func() { n = len(o.served) })
	return n
}

// Take returns the traffic since the last call.
func (o *Origin) Take() (t Traffic) {
	o.locked(func() {
		t, o.traffic = o.traffic, Traffic{}
		clear(o.served)
	})
	return t
}
