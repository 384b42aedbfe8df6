package store_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// calls does a store's jobs until it has been given n webhook calls, and answers each with outcome.
func calls(t *testing.T, s *store.Store, n int, outcome error) map[store.WebhookCall]bool {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var mu sync.Mutex
	got := map[store.WebhookCall]bool{}
	worker := queue.Handle(50, func(_ context.Context, call store.WebhookCall) error {
		mu.Lock()
		defer mu.Unlock()
		if got[call] = true; len(got) == n {
			stop()
		}
		return outcome
	})
	s.Work(ctx, queue.Config{Workers: []queue.Worker{worker}, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	if len(got) != n {
		t.Fatalf("%d calls, want %d", len(got), n)
	}
	return got
}

func TestCallsThatWaitedInFormat7AreMade(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		old := loadFixture(t, fixturePath(config, "7"))
		succeed(t, second(rawDB(t, old).Exec("INSERT INTO webhook_calls VALUES (40, 1, 900000000000000, 1, 3)")))
		if got := calls(t, storetest.Open(t, old), 2, nil); !got[store.WebhookCall{Number: 40, RuleID: 1, ItemID: 900000000000000}] {
			t.Errorf("the calls are %v", got)
		}
	})
}

func TestBackupCarriesUnfinishedJobs(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		const n = 1100 // more than a page of the queue's list
		w := newWorld(t, config)
		w.check(second(w.desk.InsertRule(t.Context(), store.Rule{Query: "chevaux", Action: store.WebhookAction}, nil)))
		w.publish(newsURL, newsEntries(0, n)...)
		want := calls(t, w.Store, n, errors.New("down"))

		file, restored := filepath.Join(t.TempDir(), "backup"), storetest.SQLite(t)
		w.check(w.Backup(t.Context(), file))
		w.check(store.Restore(t.Context(), restored, file))
		w.same(calls(t, storetest.Open(t, restored), n, nil), want)
	})
}

func TestAnIdleQueueWritesNothing(t *testing.T) {
	each(t, func(w *world) {
		ctx, stop := context.WithTimeout(w.Context(), 300*time.Millisecond)
		defer stop()
		worker := queue.Handle(1, func(context.Context, store.WebhookCall) error { return nil })
		w.Work(ctx, queue.Config{Workers: []queue.Worker{worker}, Log: slog.Default()})
		w.same(openPlain(w.T, w.config).rows("SELECT count(*) FROM river_queue"), []string{"0"})
	})
}

func TestAJobOfANodeThatDiedResumesWithoutAPause(t *testing.T) {
	t.Parallel()
	config := storetest.Postgres(t)
	w := newWorld(t, config)
	w.check(second(w.desk.InsertRule(t.Context(), store.Rule{Query: "chevaux", Action: store.WebhookAction}, nil)))
	w.publish(newsURL, newsEntries(0, 2)...)
	// Both were on their eighth try. The first is lost, and the second may still be running.
	w.check(second(rawDB(t, config).Exec(`UPDATE river_job SET state = 'running', attempt = 8,
		attempted_at = now() - CASE id WHEN 1 THEN interval '61 seconds' ELSE interval '5 seconds' END`)))
	calls(t, w.Store, 1, nil)
	w.same(openPlain(t, config).rows("SELECT id FROM river_job WHERE state = 'running'"), []string{"2"})
}
