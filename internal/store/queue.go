package store

import (
	"context"
	"database/sql"

	"github.com/sheaf-feeds/sheaf/internal/queue"
)

// openQueue gives River the one writer.
func (s *sqlite) openQueue(ctx context.Context, reads *sql.DB) (*queue.Queue, error) {
	q, err := queue.SQLite(s.db, reads)
	if err == nil && s.serveLock != nil {
		err = q.Reclaim(ctx)
	}
	return q, err
}

func (*postgres) openQueue(_ context.Context, db *sql.DB) (*queue.Queue, error) {
	return queue.Postgres(db)
}

// enqueue adds jobs, which this process starts on after the commit.
func (tx *tx) enqueue(jobs ...queue.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	tx.queued = append(tx.queued, jobs...)
	return tx.dialect.explain(tx.store.queue.Add(tx.ctx, tx.db.(*sql.Tx), jobs))
}

// Work does the queue's jobs until ctx ends.
func (s *Store) Work(ctx context.Context, config queue.Config) {
	if err := s.write(ctx, (*tx).unpark); err != nil && ctx.Err() == nil {
		config.Log.Error("restored jobs are left for the next start", "error", err)
	}
	s.queue.Run(ctx, config)
}

// unpark queues the jobs that came from a backup or an older format. They start afresh.
func (tx *tx) unpark() error {
	parked, err := list(tx.conn, func(j *queue.Stored) row { return row{&j.Name, &j.JSON} }, "DELETE FROM parked_jobs RETURNING kind, job")
	if err != nil {
		return err
	}
	return tx.enqueue(pluck(parked, func(j queue.Stored) queue.Job { return j })...)
}

// park copies the jobs that are unfinished at a moment into a backup.
func (s *Store) park(moment *sql.Tx, backup conn) error {
	jobs, err := s.queue.Unfinished(backup.ctx, moment)
	if err != nil {
		return err
	}
	return backup.insertAll("parked_jobs (kind, job)", "", pluck(jobs, func(j queue.Stored) row { return row{j.Name, j.JSON} }))
}
