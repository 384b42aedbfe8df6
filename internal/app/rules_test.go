package app_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestAWebhookIsSignedAndTriedUntilItAnswers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		ctx, clock := t.Context(), storetest.NewClock()
		config.Now = clock.Now
		server := webtest.Start(t, config)
		u := server.Account(t, "desk")

		type call struct {
			header http.Header
			body   string
		}
		var up atomic.Bool
		calls := make(chan call, 10)
		hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); up.Load() {
				calls <- call{r.Header, string(body)}
			} else {
				w.WriteHeader(http.StatusInternalServerError)
			}
		}))
		defer hook.Close()
		rule, err := u.AddRule(ctx, store.Rule{Query: "floods", Action: store.WebhookAction, Argument: hook.URL}, false)
		if err != nil {
			t.Fatal(err)
		}
		const source = "https://news.example.org/feed"
		storetest.Subscribe(t, u.Library, source, "")
		storetest.Publish(t, server.Store, source, store.Content{Title: "Flood warning"}, store.Content{Title: "Sunny spells"})
		round := func(want int, failure string) {
			t.Helper()
			made, err := server.App.CallDueWebhooks(ctx)
			rules, _ := u.Rules(ctx)
			if got := rules[0].Failure; err != nil || made != want || !strings.Contains(got, failure) || (got == "") != (failure == "") {
				t.Fatalf("made %d calls with the failure %q, %v; want %d and %q", made, got, err, want, failure)
			}
		}

		round(1, "500")
		round(0, "500")
		up.Store(true)
		clock.Advance(time.Minute)
		round(1, "")
		clock.Advance(24 * time.Hour)
		round(0, "")

		got, mac := <-calls, hmac.New(sha256.New, []byte(rule.Secret))
		fmt.Fprint(mac, got.header.Get("X-Sheaf-Timestamp"), ".", got.body)
		if got.header.Get("X-Sheaf-Signature") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) || !strings.Contains(got.body, `"title":"Flood warning"`) {
			t.Errorf("the call was %+v", got)
		}
	})
}
