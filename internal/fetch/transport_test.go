package fetch

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// listen handles each connection to a new port, until the test ends.
func listen(t *testing.T, handle func(net.Conn)) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() { defer conn.Close(); handle(conn) }()
		}
	}()
	return l.Addr().String()
}

func loopback() []netip.Prefix {
	return []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")}
}

func TestASOCKSProxyGetsTheAddressThatWasChecked(t *testing.T) {
	// It connects to nothing, and answers with what kind of address it was given (RFC 1928).
	proxy := &url.URL{Scheme: "socks5", Host: listen(t, func(conn net.Conn) {
		message := make([]byte, 4<<10)
		_, _ = conn.Read(message)
		_, _ = conn.Write([]byte{5, 0})
		_, _ = conn.Read(message)
		kind := map[byte]string{1: "number", 3: "name", 4: "number"}[message[3]]
		_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		_, _ = conn.Read(message)
		fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\n", kind)
	})}
	site := strings.Replace(serve(t, redirector), "127.0.0.1", "localhost", 1)
	if _, err := New(Options{Proxy: proxy}).Get(t.Context(), site); !errors.Is(err, ErrPrivate) {
		t.Errorf("a private host: %v", err)
	}
	c := New(Options{Proxy: proxy, AllowNets: loopback()})
	for trust, want := range map[string]string{"": "number", site: "name"} {
		if got, err := read(c.Do(t.Context(), Request{URL: site, Trust: trust})); got != want {
			t.Errorf("trusting %q, it got a %s, %v", trust, got, err)
		}
	}
}

func TestAProxyThatIsDownIsBlamed(t *testing.T) {
	site, down := serve(t, redirector), httptest.NewServer(nil)
	down.Close()
	for _, scheme := range []string{"http", "socks5"} {
		c := New(Options{Proxy: &url.URL{Scheme: scheme, Host: down.Listener.Addr().String()}, AllowNets: loopback()})
		if _, err := c.Get(t.Context(), site); err == nil || !strings.Contains(err.Error(), "the proxy") {
			t.Errorf("%s: %v", scheme, err)
		}
	}
}

func TestTheGuardLooksUpANameAsItIsSent(t *testing.T) {
	if got := asciiName("ｌｏｃａｌｈｏｓｔ") + " " + asciiName("bücher.example") + " " + asciiName("::1"); got != "localhost xn--bcher-kva.example ::1" {
		t.Error(got)
	}
}

// A valve drops what is written to it once it is shut.
type valve struct {
	io.Writer
	shut func() bool
}

func (v valve) Write(p []byte) (int, error) {
	if v.shut() {
		return len(p), nil
	}
	return v.Writer.Write(p)
}

func TestAnHTTP2ConnectionThatDiedSilentlyIsReplaced(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	var outages atomic.Int32
	relay := "https://" + listen(t, func(conn net.Conn) {
		before := outages.Load()
		if onward, err := net.Dial("tcp", server.Listener.Addr().String()); err == nil {
			defer onward.Close()
			go func() { _, _ = io.Copy(conn, onward) }()
			_, _ = io.Copy(valve{onward, func() bool { return outages.Load() > before }}, conn)
		}
	})
	c := local(Options{Timeout: 500 * time.Millisecond})
	defer c.Close()
	c.guarded.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	for range 2 {
		got, err := read(c.Get(t.Context(), relay))
		for tries := 0; err != nil && tries < 10; tries++ {
			got, err = read(c.Get(t.Context(), relay))
		}
		if got != "HTTP/2.0" {
			t.Fatalf("after %d outages: %q, %v", outages.Load(), got, err)
		}
		outages.Add(1)
	}
}

func TestDeliverOutlivesAnIdleConnectionThatTheHostCloses(t *testing.T) {
	var calls atomic.Int32
	callback := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header["Idempotency-Key"] != nil || r.URL.Path == "/cached" {
			w.WriteHeader(http.StatusNotModified)
		} else if calls.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	})
	c := local(Options{})
	for range 2 {
		if err := c.Deliver(t.Context(), Request{URL: callback, Body: []byte("news")}); err != nil {
			t.Error(err)
		}
	}
	if err := c.Deliver(t.Context(), Request{URL: callback + "/cached"}); Status(err) != http.StatusNotModified {
		t.Errorf("a 304 gives %v", err)
	}
}

func TestOnlyTheDeliveryThatWasRefusedFailsDuringAPause(t *testing.T) {
	c, callback := local(Options{}), serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	first, second := c.Deliver(t.Context(), Request{URL: callback}), c.Deliver(t.Context(), Request{URL: callback})
	if Status(first) != http.StatusTooManyRequests || !errors.Is(second, ErrBusy) {
		t.Errorf("got %v, then %v", first, second)
	}
}
