package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/internal/notify"
)

// A crowd is subscribers to a portal's hub, four on each loopback address. Each one's secret is its path.
type crowd struct {
	size      int
	hosts     []net.Listener
	confirmed atomic.Int64

	mu      sync.Mutex
	link    []byte
	reached map[string]bool
}

func subscribe(portal *rig.Server, n int) *crowd {
	c := &crowd{size: n}
	for i := range n {
		address := fmt.Sprintf("127.1.%d.%d", i/4/250, 1+i/4%250)
		if i%4 == 0 {
			host, err := net.Listen("tcp", address+":0")
			rig.Must(err)
			c.hosts = append(c.hosts, host)
			go func() { _ = http.Serve(host, c) }() // until close
		}
		path := fmt.Sprint("/", i)
		form := url.Values{
			"hub.mode": {"subscribe"}, "hub.topic": {portal.URL() + portalFeed},
			"hub.callback": {"http://" + c.hosts[i/4].Addr().String() + path}, "hub.secret": {path},
		}
		request, err := http.NewRequest(http.MethodPost, portal.URL()+"/p/bench/hub", strings.NewReader(form.Encode()))
		rig.Must(err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("X-Forwarded-For", address) // each host is a visitor with an allowance of its own
		response, err := http.DefaultClient.Do(request)
		rig.Must(err)
		response.Body.Close()
		rig.Check(response.StatusCode == http.StatusAccepted, "the hub answered %s", response.Status)
	}
	await("the verifications", func() bool { return c.confirmed.Load() == int64(n) })
	return c
}

func (c *crowd) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		c.confirmed.Add(1)
		fmt.Fprint(w, r.FormValue("hub.challenge"))
		return
	}
	body := make([]byte, r.ContentLength)
	_, err := io.ReadFull(r.Body, body)
	signed := err == nil && notify.Verify(r.URL.Path, r.Header.Get(notify.SignatureHeader), body)
	c.mu.Lock()
	defer c.mu.Unlock()
	if signed && c.link != nil && bytes.Contains(body, c.link) {
		c.reached[r.URL.Path] = true
	}
}

// expect begins to count who gets a feed that has the link.
func (c *crowd) expect(link string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link, c.reached = []byte(link), map[string]bool{}
}

func (c *crowd) isReached() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.reached) == c.size
}

func (c *crowd) close() {
	for _, host := range c.hosts {
		host.Close()
	}
}
