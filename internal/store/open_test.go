package store_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// rawDB opens a store's database behind its back.
func rawDB(t testing.TB, config store.Config) *sql.DB {
	t.Helper()
	driver, name := "pgx", config.URL+"&default_query_exec_mode=describe_exec" // a migration may change what a statement gives
	if config.URL == "" {
		driver, name = "sqlite3", filepath.Join(config.Dir, "sheaf.db")
	}
	db, err := sql.Open(driver, name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	each(t, func(w *world) {
		w.lease(1, 1) // which a server would clear as it starts
		db := rawDB(w.T, w.config)
		w.check(second(db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")))
		w.config.Serving = true
		if _, err := store.Open(w.Context(), w.config); err == nil || !strings.Contains(err.Error(), "use a newer Sheaf") {
			w.Errorf("got %v", err)
		}
		var leases int
		w.check(db.QueryRow("SELECT count(*) FROM leases").Scan(&leases))
		w.same(leases, 1)
	})
}

func TestSQLiteHasOneServerButOtherUsers(t *testing.T) {
	t.Parallel()
	config := storetest.SQLite(t)
	config.Serving = true
	server, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), `another "sheaf serve"`) {
		t.Errorf("a second server got %v", err)
	}
	w := newWorld(t, store.Config{Dir: config.Dir})
	w.check(second(server.AccountNamed(t.Context(), "desk")))
	w.check(server.Close())
	storetest.Open(t, config)
}

func TestNodesThatStartTogetherMigrateOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		var nodes sync.WaitGroup
		for range 4 {
			nodes.Go(func() {
				s, err := store.Open(t.Context(), config)
				if err == nil {
					err = s.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		nodes.Wait()
		var runs int
		if err := rawDB(t, config).QueryRow("SELECT count(*) FROM goose_db_version WHERE version_id = 1").Scan(&runs); err != nil || runs != 1 {
			t.Errorf("the first migration ran %d times, %v", runs, err)
		}
	})
}

func TestAnotherProgramsDatabaseIsRefusedUntouched(t *testing.T) {
	config := storetest.Postgres(t)
	theirs := rawDB(t, config)
	succeed(t, second(theirs.Exec("CREATE TABLE entries (id BIGINT)")))
	if _, err := store.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "another program's tables") {
		t.Errorf("got %v", err)
	}
	var tables int
	if err := theirs.QueryRow("SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()").Scan(&tables); err != nil || tables != 1 {
		t.Errorf("it has %d tables, %v", tables, err)
	}
}

func TestFilesAreTheOwnersAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	dir := filepath.Join(t.TempDir(), "my data?#%", "sheaf")
	w := newWorld(t, store.Config{Dir: dir, Serving: true})
	w.publish(newsURL, post("a", 1))
	files, err := os.ReadDir(dir)
	w.check(err)
	w.same(len(files), 5)
	for _, name := range []string{".", "sheaf.db", "sheaf.db-wal", "sheaf.db-shm", "serve.lock", "open.lock"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestAFullDiskIsNamedAndDamagesNothing(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	w.publish(newsURL, post("a", 1))
	update := &store.Update{Lease: w.lease(1, 1)[0]}
	for _, c := range numbered(500) {
		update.Drafts = append(update.Drafts, storetest.Draft(w.Store, c))
	}
	w.check(w.LimitPages(t.Context(), 1))
	err := w.Save(t.Context(), []*store.Update{update})
	w.fails(err, store.ErrFull)
	w.fails(err, fault.Unavailable)
	w.shows(w.desk, "a!")

	w.check(w.LimitPages(t.Context(), 1<<20))
	w.check(w.Save(t.Context(), []*store.Update{update}))
	w.same(len(w.items(w.desk, store.Query{})), 501)
	var integrity string
	w.check(rawDB(t, w.config).QueryRow("PRAGMA integrity_check").Scan(&integrity))
	w.same(integrity, "ok")
}

func TestALostConnectionIsRetried(t *testing.T) {
	t.Parallel()
	cluster := testenv.OwnCluster(t)
	w := newWorld(t, store.Config{URL: cluster.Database(t)})
	w.publish(newsURL, post("a", 1))
	id := w.item(w.desk, "a").ID
	w.check(cluster.Crash())
	w.fails(w.Ping(t.Context()), fault.Unavailable)
	marked := make(chan error)
	go func() { marked <- second(w.desk.Mark(t.Context(), []int64{id}, store.Star)) }()
	w.check(cluster.Start())
	w.check(<-marked)
	w.shows(w.desk, "a!*")
}

func TestADatabasesOwnIsolationLevelIsNotUsed(t *testing.T) {
	t.Parallel()
	config := storetest.Postgres(t)
	succeed(t, second(rawDB(t, config).Exec(
		"DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database()); END $$")))
	w := newWorld(t, config)
	w.publish(newsURL, numbered(40)...)
	var marking sync.WaitGroup
	for _, item := range w.items(w.desk, store.Query{}) {
		marking.Go(func() {
			if _, err := w.desk.Mark(t.Context(), []int64{item.ID}, store.MarkRead); err != nil {
				t.Error(err)
			}
		})
	}
	marking.Wait()
}
