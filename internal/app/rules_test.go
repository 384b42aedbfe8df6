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
		ctx, server := t.Context(), webtest.Start(t, config)
		u := server.Account(t, "desk")

		type call struct {
			header http.Header
			body   string
		}
		var up atomic.Bool
		calls := make(chan call, 20)
		hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if !up.Load() {
				w.WriteHeader(http.StatusInternalServerError)
			}
			calls <- call{r.Header, string(body)}
		}))
		defer hook.Close()
		rule, err := u.AddRule(ctx, store.Rule{Query: "floods", Action: store.WebhookAction, Argument: hook.URL}, false)
		if err != nil {
			t.Fatal(err)
		}
		const source = "https://news.example.org/feed"
		storetest.Subscribe(t, u.Library, source, "")
		storetest.Publish(t, server.Store, source, store.Content{Title: "Flood warning"}, store.Content{Title: "Sunny spells"})
		failure := func() string {
			rules, _ := u.Rules(ctx)
			return rules[0].Failure
		}

		stop := server.Work(t, 200*time.Millisecond)
		webtest.Eventually(t, "the rule shows the failure", func() bool { return strings.Contains(failure(), "500") })
		stop()
		up.Store(true)
		server.Work(t, 200*time.Millisecond)
		webtest.Eventually(t, "the failure is cleared after a restart", func() bool { return failure() == "" })

		first, got, mac := <-calls, <-calls, hmac.New(sha256.New, []byte(rule.Secret))
		if number := first.header.Get("X-Sheaf-Delivery"); number == "" || number != got.header.Get("X-Sheaf-Delivery") {
			t.Errorf("two tries were %v and %v", first.header, got.header)
		}
		fmt.Fprint(mac, got.header.Get("X-Sheaf-Timestamp"), ".", got.body)
		if got.header.Get("X-Sheaf-Signature") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) || !strings.Contains(got.body, `"title":"Flood warning"`) {
			t.Errorf("the call was %+v", got)
		}
	})
}
