// Package store keeps everything that a server knows, in SQLite or PostgreSQL.
//
// The SQL is written once, in PostgreSQL's spelling; translate.go lists the few
// forms that are respelled for SQLite. What cannot be shared is a [dialect].
//
// A source's entries are shared by its subscribers. Each account has an item
// for each of them, which holds its marks, and reaches its own rows only through
// a [Library].
//
// On PostgreSQL a transaction locks sources first and then accounts, each in
// order of id. Every change to an account's items holds the account's lock,
// which keeps its counts exact and its ids in commit order.
package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A Config says where a store is.
type Config struct {
	// Dir is the folder of the SQLite database. It is made if need be.
	Dir string
	// URL, if set, is a postgres:// address to use instead.
	URL string
	// Serving marks the process that harvests. SQLite allows only one.
	Serving bool
	// Language is that of entries that declare none. "" keeps the store's, at
	// first English. Another one rebuilds the search index.
	Language string
	// Now tells the time; nil means [time.Now].
	Now func() time.Time
}

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	dialect
	reads *sql.DB
	queue *queue.Queue
	now   func() time.Time
	unzip *zstd.Decoder

	analyzer *search.Analyzer
	scopes   scopes

	requested chan struct{}
	saved     broadcast
}

// A dialect is what SQLite and PostgreSQL each do in their own way.
type dialect interface {
	termIndex
	copier
	// transact runs fn in a transaction that is durable when it returns. It may
	// roll back and run fn again.
	transact(ctx context.Context, fn func(conn) error) error
	// insertAll inserts rows into "table (columns)". Tail may hold ON CONFLICT.
	insertAll(c conn, into, tail string, rows []row) error
	// updateAll runs "UPDATE table SET set WHERE where" with each row as its arguments.
	updateAll(c conn, table, set, where string, rows []row) error
	// nextIDs returns n rising ids that table has never had. They must be
	// inserted before it is called again.
	nextIDs(c conn, table string, n int) ([]int64, error)
	// takeTurn waits until no other transaction holds the turn, and holds it until the commit.
	takeTurn(c conn, turn turn) error
	// openQueue returns the database's jobs.
	openQueue(ctx context.Context, reads *sql.DB) (*queue.Queue, error)
	// explain gives a driver's error its [fault.Kind], if it has one.
	explain(err error) error
	close() error
}

// A turn is work that only one node may do at a time.
type turn int64

const (
	turnMigrate turn = 0x5eaf0000 + iota
	turnLease
	turnIndex
	turnAllowances
)

// Open opens a store, creating or upgrading it as needed. One that a newer
// Sheaf has written is refused untouched.
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{now: config.Now, requested: make(chan struct{}, 1)}
	if s.now == nil {
		s.now = time.Now
	}
	var err error
	if s.unzip, err = zstd.NewReader(nil); err != nil {
		return nil, err
	}
	if config.URL != "" {
		s.dialect, s.reads, err = openPostgres(ctx, config.URL)
	} else {
		s.dialect, s.reads, err = openSQLite(ctx, config.Dir, config.Serving)
	}
	if err != nil {
		return nil, err
	}
	if s.queue, err = s.openQueue(ctx, s.reads); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.openIndex(ctx, config.Language); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error {
	return errors.Join(s.reads.Close(), s.close())
}

// Now returns the time by the store's clock, which every layer above shares. It
// is in whole milliseconds, as times are stored.
func (s *Store) Now() time.Time { return s.now().UTC().Truncate(time.Millisecond) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	var one int
	return s.read(ctx).get("SELECT 1").scan(&one)
}

// read returns a conn for queries, which see every acknowledged write.
func (s *Store) read(ctx context.Context) conn { return conn{ctx, s.reads, s.dialect} }

// A tx is a transaction that may write.
type tx struct {
	conn
	store *Store
	now   time.Time
	// Whether it has made a source due.
	requested bool
	// The entries whose contents it has deleted, and those that it has written since.
	toUnindex []int64
	toIndex   []indexed
	// The subscriptions in which a search would now find something else.
	revised, extended []int64
	// The sources whose subscriptions' summaries may be out of date.
	redescribed []int64
	// The jobs that it has added.
	queued []queue.Job
	// committed, if set, is called after the commit.
	committed func()
}

// write runs fn in a transaction that is durable when write returns. It may be
// rolled back and run again, so fn must assign its results rather than add to
// them, and must neither block nor use the store except through tx.
func (s *Store) write(ctx context.Context, fn func(tx *tx) error) error {
	var t tx
	err := s.transact(ctx, func(c conn) error {
		t = tx{conn: c, store: s, now: s.Now()}
		if err := fn(&t); err != nil {
			return err
		}
		if err := t.summarizeSources(); err != nil {
			return err
		}
		return t.updateIndex()
	})
	if err == nil && t.committed != nil {
		t.committed()
	}
	if err == nil {
		s.queue.Wake(t.queued)
	}
	if t.requested {
		select {
		case s.requested <- struct{}{}:
		default:
		}
	}
	return err
}

// exec writes with one statement.
func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(tx *tx) error { return tx.exec(query, args...) })
}

// lockSources holds sources until the commit.
func (tx *tx) lockSources(ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	return tx.exec("SELECT 1 FROM sources WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE", ids)
}
