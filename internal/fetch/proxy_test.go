package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// behind returns a client of a proxy, to which inside.example.com is private
// and any other name is 127.0.0.1, which is allowed.
func behind(t *testing.T, proxy http.HandlerFunc) *Client {
	address, _ := url.Parse(strings.Replace(serve(t, proxy), "//", "//desk:key@", 1))
	c := New(Options{Proxy: address, AllowNets: loopback()})
	t.Cleanup(c.Close)
	c.guard.lookUp = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "inside.example.com" {
			return []netip.Addr{netip.MustParseAddr("127.0.0.2")}, nil
		}
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	return c
}

func TestAnHTTPProxyGetsTheAddressThatWasChecked(t *testing.T) {
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		site := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.Host, r.RequestURI, r.Header.Get("Proxy-Authorization"))
		}))
		defer site.Close()
		address := site.Listener.Addr().String()
		c := behind(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodConnect || r.RequestURI != address || r.Header.Get("Proxy-Authorization") != "Basic ZGVzazprZXk=" {
				t.Errorf("the proxy got %s %s with %v", r.Method, r.RequestURI, r.Header)
				return
			}
			onward, _ := net.Dial("tcp", address)
			defer onward.Close()
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
			go func() { _, _ = io.Copy(conn, onward) }()
			_, _ = io.Copy(onward, conn)
		})
		c.guarded.TLSClientConfig = site.Client().Transport.(*http.Transport).TLSClientConfig
		named := strings.Replace(address, "127.0.0.1", "example.com", 1) + "/feed" // the name in httptest's certificate
		if got, err := read(c.Get(t.Context(), scheme+"://"+named)); got != named {
			t.Errorf("%s: got %q, %v", scheme, got, err)
		}
		if _, err := c.Get(t.Context(), scheme+"://inside."+named); !errors.Is(err, ErrPrivate) {
			t.Errorf("%s to a private name: %v", scheme, err)
		}
	}
}

func TestOnlyAProxyThatForbidsTheTunnelGetsTheName(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusForbidden:         "http://example.com/hook news",
		http.StatusBadGateway:        "the proxy answered 502", // which a host can bring about
		http.StatusProxyAuthRequired: "the proxy answered 407",
	} {
		c := behind(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect {
				w.WriteHeader(status)
			}
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "%s %s", r.RequestURI, body)
		})
		got, err := read(c.Do(t.Context(), Request{URL: "http://example.com/hook", Method: http.MethodPost, Body: []byte("news")}))
		if !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("after %d: got %q, %v", status, got, err)
		}
	}
}
