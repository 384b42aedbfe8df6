package web_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestBehindAProxyUnderASubPath(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, storetest.SQLite(t), func(s *site.Site) { s.Public = must(url.Parse("https://example.org/news/")) })
	operator := must(server.App.SetUp(t.Context(), "", ""))
	client := server.ClientOf(t, operator)
	for _, path := range []string{"/news/healthcheck", "/healthcheck", "/news/v1/me", "/v1/me", "/news//v1/me", "/news/reader/api/0/user-info"} {
		client.Get(path)
	}
	for path, want := range map[string]string{"/news": "/news/", "/news/v1": "/news/v1/", "/news/v1//me": "/news/v1/me"} {
		if got := client.Do("GET "+path, "").Header.Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %q", path, got, want)
		}
	}

	link := "GET " + web.SignInLink("/news", must(operator.AddLink(t.Context())))
	entered := server.Client(t).With("X-Forwarded-For", "192.0.2.1, 198.51.100.7").Do(link, "").Want(http.StatusSeeOther)
	cookie := must(http.ParseSetCookie(entered.Header.Get("Set-Cookie")))
	if entered.Header.Get("Location") != "/news/" || cookie.Path != "/news/" || !cookie.Secure || !cookie.HttpOnly {
		t.Errorf("entering gives %v", entered.Header)
	}
	if sessions := must(operator.Sessions(t.Context())); len(sessions) != 1 || sessions[0].Address != "198.51.100.7" {
		t.Errorf("sessions = %+v", sessions)
	}
	server.Client(t).Do(link, "").Want(http.StatusUnauthorized, "has been used")

	browser := server.Client(t).With("Cookie", cookie.Name+"="+cookie.Value)
	browser.Do(link, "").Want(http.StatusSeeOther)
	browser.Do("GET /news/v1/me", "").Want(http.StatusUnauthorized) // so no other site's page can use the API
	browser.With("Origin", "https://elsewhere.example").Do("POST /news/missing", "").Want(http.StatusForbidden)
	if reply := browser.With("Origin", "https://example.org").Do("POST /news/missing", ""); reply.Status == http.StatusForbidden {
		t.Error("the server's own page is refused")
	}
}

func TestLogsHoldNoSecret(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	var secrets []string
	t.Run("requests", func(t *testing.T) {
		server := webtest.Start(t, storetest.SQLite(t), func(s *site.Site) {
			s.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		})
		token, nobody := must(server.Account(t, "desk").AddLink(t.Context())), server.Client(t)
		secrets = []string{token, "hunter2", "wheat", "ailment"}
		nobody.Do("GET "+web.SignInLink("", token), "")
		nobody.Do("GET /accounts/ClientLogin?Email=hunter2&Passwd=hunter2", "")
		nobody.WithPassword("desk", webtest.Password).Get("/v1/entries?search=ailment")
	})
	for _, secret := range secrets {
		if strings.Contains(log.String(), secret) {
			t.Errorf("%q is in the log", secret)
		}
	}
	for _, want := range []string{`route="GET /v1/entries" status=200`, `msg="sign-in refused" client=127.0.0.1`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %s in:\n%s", want, &log)
		}
	}
}

func TestALostDatabaseShowsInTheHealthcheck(t *testing.T) {
	t.Parallel()
	db := must(store.Open(t.Context(), storetest.SQLite(t)))
	handler := web.New(&site.Site{App: app.New(db, nil), Log: slog.New(slog.DiscardHandler)})
	must(0, db.Close())
	for path, want := range map[string]int{"/healthcheck": http.StatusServiceUnavailable, "/v1/me": http.StatusInternalServerError} {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		if reply.Code != want || strings.Contains(reply.Body.String(), "sql") {
			t.Errorf("%s: %d %s", path, reply.Code, reply.Body)
		}
	}
}

func TestStoppingLetsARequestFinish(t *testing.T) {
	t.Parallel()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() {
		stopped <- web.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stop()
			webtest.Eventually(t, "the listener to close", func() bool {
				conn, err := net.Dial("tcp", listener.Addr().String())
				return err != nil || conn.Close() != nil
			})
			if r.Context().Err() == nil {
				_, _ = io.WriteString(w, "finished")
			}
		}), slog.New(slog.DiscardHandler))
	}()
	reply, err := (&http.Client{Transport: new(http.Transport)}).Get("http://" + listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body := must(io.ReadAll(reply.Body)); reply.StatusCode != http.StatusOK || string(body) != "finished" {
		t.Errorf("the reply is %s: %q", reply.Status, body)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
