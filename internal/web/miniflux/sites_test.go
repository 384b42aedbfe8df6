package miniflux_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestSubscribeToASiteWithItsArchive(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const atom = `<feed xmlns="http://www.w3.org/2005/Atom">%s<entry><id>%s</id><title>%[2]s</title></entry></feed>`
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><link rel="alternate" type="application/atom+xml" href="posts">`)
		case "/posts":
			fmt.Fprintf(w, atom, `<link rel="prev-archive" href="older"/>`, "new")
		case "/older":
			fmt.Fprintf(w, atom, "", "old")
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	server := webtest.Start(t, storetest.SQLite(t))
	server.Harvest(t)
	d := desk{Client: server.ClientOf(t, server.Account(t, "desk"))}

	d.Do("POST /v1/feeds", f(`{"feed_url":%q,"archive":true}`, site.URL)).Want(http.StatusCreated)
	d.wantList(t, "/v1/entries?status=unread", "1: new")
	for began := time.Now(); d.list("/v1/entries?status=read") == "0:" && time.Since(began) < 15*time.Second; {
		time.Sleep(20 * time.Millisecond)
	}
	d.wantList(t, "/v1/entries?status=read", "1: old")
}
