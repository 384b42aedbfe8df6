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
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var n int
		err := j.db.QueryRow("SELECT count(*) FROM river_job WHERE finalized_at IS NULL").Scan(&n)
		if err != nil || time.Now().After(deadline) {
			j.tb.Fatalf("%d jobs are unfinished; %v", n, err)
		}
		if n == 0 {
			return
		}
	}
}
