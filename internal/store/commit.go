package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// After idleDelay without a write, a log longer than idleLogSize is emptied.
	idleDelay   = 300 * time.Millisecond
	idleLogSize = 1 << 20
)

// A committer is SQLite's one writer. Writes that arrive during a commit share
// the next one, and so its wait for the disk.
type committer struct {
	db      *sql.DB
	dialect dialect
	logPath string
	idle    *time.Timer
	turn    chan struct{} // held by whoever is committing

	mu      sync.Mutex
	waiting []*pendingWrite
}

type pendingWrite struct {
	fn   func(conn) error
	done chan error
}

func newCommitter(db *sql.DB, d dialect, logPath string) *committer {
	c := &committer{db: db, dialect: d, logPath: logPath, turn: make(chan struct{}, 1)}
	c.idle = time.AfterFunc(idleDelay, c.emptyLog)
	return c
}

func (c *committer) transact(ctx context.Context, fn func(conn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &pendingWrite{fn, make(chan error, 1)}
	c.mu.Lock()
	c.waiting = append(c.waiting, w)
	c.mu.Unlock()
	select {
	case err := <-w.done:
		return err
	case c.turn <- struct{}{}:
		c.commitWaiting()
		return <-w.done
	}
}

// commitWaiting answers every waiting write, and gives up the turn.
func (c *committer) commitWaiting() {
	c.mu.Lock()
	group := c.waiting
	c.waiting = nil
	c.mu.Unlock()

	err := errors.New("a write in the same commit panicked")
	defer func() {
		for _, w := range group {
			w.done <- err
		}
		c.idle.Reset(idleDelay)
		<-c.turn
	}()
	// The others are run again without a write that fails. A savepoint for each
	// would spare that, but makes the search index flush every time.
	for len(group) > 0 {
		failed, groupErr := c.commit(group)
		if failed < 0 {
			err = c.dialect.explain(groupErr)
			return
		}
		group[failed].done <- groupErr
		group = slices.Delete(group, failed, failed+1)
	}
}

// commit returns the index of the write that failed, or -1.
func (c *committer) commit(group []*pendingWrite) (failed int, err error) {
	// No caller's context: one that is canceled must not interrupt the others.
	ctx := context.Background()
	tx, err := c.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelSerializable})
	if err != nil {
		return -1, err
	}
	defer rollBack(tx)
	for i, w := range group {
		if err := w.fn(conn{ctx, tx, c.dialect}); err != nil {
			return i, err
		}
	}
	return -1, tx.Commit()
}

// rollBack ends a transaction unless it was committed. If that fails, the
// connection is lost and the transaction with it.
func rollBack(tx *sql.Tx) { _ = tx.Rollback() }

// emptyLog gives the write-ahead log's space back. It does not wait for a long
// reader, such as a backup, and after a failure the next idle spell tries again.
func (c *committer) emptyLog() {
	if info, err := os.Stat(c.logPath); err != nil || info.Size() < idleLogSize {
		return
	}
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	for _, pragma := range []string{"busy_timeout=100", "wal_checkpoint(TRUNCATE)", "busy_timeout=60000"} {
		_, _ = c.db.Exec("PRAGMA " + pragma)
	}
}

func (c *committer) close() error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.idle.Stop()
	return c.db.Close()
}
