package storetest

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Jobs looks at a store's queue from outside.
type Jobs struct {
	tb testing.TB
	db *sql.DB
}

// JobsOf opens the queue of a store that exists, until the test ends.
func JobsOf(tb testing.TB, config store.Config) Jobs {
	tb.Helper()
	driver, name := "pgx", config.URL
	if name == "" {
		driver, name = "sqlite3", filepath.Join(config.Dir, store.DatabaseFile)
	}
	db, err := sql.Open(driver, name)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { db.Close() })
	return Jobs{tb, db}
}

// Settle waits until every job is finished.
func (j Jobs) Settle() {
	j.tb.Helper()
	j.SettleBut(0)
}

// SettleBut waits until at most n jobs are unfinished.
func (j Jobs) SettleBut(n int) {
	j.tb.Helper()
	j.await(n, "finalized_at IS NULL")
}

// Failed waits until every unfinished job waits to be tried again, and returns the longest such pause.
func (j Jobs) Failed() time.Duration {
	j.tb.Helper()
	j.await(0, "finalized_at IS NULL AND state <> 'retryable'")
	var tried, due time.Time
	j.check(j.db.QueryRow("SELECT attempted_at, scheduled_at FROM river_job WHERE state = 'retryable' ORDER BY scheduled_at DESC LIMIT 1").Scan(&tried, &due))
	return due.Sub(tried)
}

// Hasten ends the pauses of the jobs that have failed. Call it while nothing works on them.
func (j Jobs) Hasten() {
	j.tb.Helper()
	_, err := j.db.Exec("UPDATE river_job SET state = 'available', scheduled_at = attempted_at WHERE state = 'retryable'")
	j.check(err)
}

// await waits until at most so many jobs meet a condition.
func (j Jobs) await(most int, condition string) {
	j.tb.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var n int
		if j.check(j.db.QueryRow("SELECT count(*) FROM river_job WHERE " + condition).Scan(&n)); n <= most {
			return
		}
		if time.Now().After(deadline) {
			j.tb.Fatalf("%d jobs are unfinished", n)
		}
	}
}

func (j Jobs) check(err error) {
	j.tb.Helper()
	if err != nil {
		j.tb.Fatal(err)
	}
}
