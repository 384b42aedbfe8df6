package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

func TestAFullHubOnlyRenews(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		folder, err := w.desk.CreateFolder(ctx, store.Folder{Title: "Coast"})
		w.check(err)
		w.check(w.desk.EditPortal(ctx, folder.ID, func(p *store.Portal) { p.Name = "coast" }))
		request := func(host string) store.HubRequest {
			return store.HubRequest{Portal: "coast", Topic: "https://example.org/p/coast/feed.atom", Callback: "https://" + host, Host: host, Lease: time.Hour}
		}
		w.check(w.GrantHubRequest(ctx, request("first.example.org"), w.Now()))
		w.check(second(rawDB(w.T, w.config).Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO hub_subscribers (topic_id, callback, host, secret, expires_at)
			SELECT topic_id, callback || i, host || i, '', expires_at FROM hub_subscribers, n`, store.MaxHubSubscribers))))

		// Two requests are taken for the last place, and the first to be confirmed gets it.
		last, late := request("last.example.org"), request("late.example.org")
		w.check(w.QueueHubRequest(ctx, last))
		w.check(w.QueueHubRequest(ctx, late))
		w.check(w.GrantHubRequest(ctx, last, w.Now()))
		w.fails(w.GrantHubRequest(ctx, late, w.Now()), fault.Forbidden)
		w.fails(w.QueueHubRequest(ctx, late), fault.Forbidden)
		w.check(w.GrantHubRequest(ctx, last, w.Now()))
	})
}
