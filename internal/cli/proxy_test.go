package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestServeFetchesThroughItsProxyAndKeepsItsGuard(t *testing.T) {
	t.Parallel()
	site := func() string {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request went round the proxy") }))
		t.Cleanup(server.Close)
		return server.URL
	}
	operators, private := site(), site()
	var asked sync.Map
	// The proxy stands in for the sites too, and connects to nothing.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.Host, true)
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic ZGVzazprZXk=":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, private+"/feed", http.StatusFound)
		default:
			fmt.Fprint(w, "<rss><channel><title>Site</title><item><title>By proxy</title></item></channel></rss>")
		}
	}))
	t.Cleanup(proxy.Close)

	config := storetest.SQLite(t)
	n := startOpenNode(t, config, "--proxy", strings.Replace(proxy.URL, "//", "//desk:key@", 1), operators+"/feed", operators+"/moved")
	eventually(t, "the operator's feed is read", func() bool { return n.shows("/v1/entries", "By proxy") })
	library := storetest.Open(t, config).Library(1)
	storetest.Subscribe(t, library, private+"/own", "")
	storetest.Subscribe(t, library, strings.Replace(private, "127.0.0.1", "localhost", 1)+"/named", "")
	eventually(t, "the redirect and the account's two are refused", func() bool {
		subscriptions, _ := library.Subscriptions(t.Context(), store.Scope{})
		return strings.Count(fmt.Sprint(subscriptions), "--allow-net") == 3
	})
	for host := range asked.Range {
		if "http://"+host.(string) != operators {
			t.Errorf("the proxy was asked for %s", host)
		}
	}
}
