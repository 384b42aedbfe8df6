// Package storetest opens real, empty stores for tests, and fills them.
package storetest

import (
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// Each runs test as a subtest for each database, with the Config of an empty
// one. PostgreSQL's is skipped where it is not installed.
func Each(t *testing.T, test func(t *testing.T, config store.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite returns the Config of an empty SQLite store.
func SQLite(tb testing.TB) store.Config { return store.Config{Dir: tb.TempDir()} }

// Postgres returns the Config of an empty PostgreSQL store.
func Postgres(tb testing.TB) store.Config { return store.Config{URL: testenv.Database(tb)} }

// Open opens a store until the test ends.
func Open(tb testing.TB, config store.Config) *store.Store {
	tb.Helper()
	s, err := store.Open(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}

// A Clock stands still until it is moved. Give its Now to a [store.Config].
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// NewClock returns a clock at noon on Monday 2 March 2026, UTC.
func NewClock() *Clock { return &Clock{now: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
}
