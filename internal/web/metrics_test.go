package web_test

import (
	"net/http"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestMetricsAreForAnAdministrator(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		server := webtest.Start(t, config)
		server.Harvest(t)
		admin := server.Account(t, "admin")
		webtest.Subscribe(t, admin, webtest.NewOrigin(t).Publish("news", "tide", "gale"), "")
		server.Client(t).Do("GET /metrics", "").Want(http.StatusUnauthorized)
		desk := server.ClientOf(t, server.Account(t, "desk"))
		desk.Do("GET /metrics", "").Want(http.StatusForbidden)
		desk.Do("GET /v1/feeds/1", "")
		desk.Do("GET /v1/feeds/2", "")
		server.ClientOf(t, admin).Get("/metrics").Want(http.StatusOK,
			"\nsheaf_accounts 2\n", "\nsheaf_entries 2\n", "\nsheaf_sources 1\n", "\nsheaf_sources_failing 0\n", "\nsheaf_harvested_entries_total 2\n",
			"# TYPE sheaf_polls_total counter\nsheaf_polls_total 1\n", `_seconds_bucket{route="GET /v1/feeds/{feed}",status="404",le="+Inf"} 2`)
	})
}
