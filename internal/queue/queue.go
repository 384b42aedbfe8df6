// Package queue keeps the jobs that must survive a restart, and tries each until
// it succeeds. It is River, on SQLite or PostgreSQL.
//
// A job is added in the transaction that causes it, and is done at least once.
package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
)

// A Job is stored as JSON. Each kind waits in a line of its own.
type Job interface{ Kind() string }

// A Stored is a job of any kind, as it is kept.
type Stored struct{ Name, JSON string }

// Kind returns the name of the job's kind.
func (s Stored) Kind() string { return s.Name }

// MarshalJSON returns the job itself.
func (s Stored) MarshalJSON() ([]byte, error) { return json.RawMessage(s.JSON), nil }

// A Queue is the jobs of one database.
type Queue struct {
	driver driver
	reads  *sql.DB
	client *river.Client[*sql.Tx] // does no work
}

// SQLite returns the queue of a database whose one writer is writes.
func SQLite(writes, reads *sql.DB) (*Queue, error) { return open(riversqlite.New(writes), reads) }

// Postgres returns the queue of a database that nodes may share.
func Postgres(db *sql.DB) (*Queue, error) { return open(riverdatabasesql.New(db), db) }

func open(database riverdriver.Driver[*sql.Tx], reads *sql.DB) (q *Queue, err error) {
	q = &Queue{driver: driver{database, newBell()}, reads: reads}
	q.client, err = river.NewClient(q.driver, &river.Config{MaxAttempts: Attempts, Logger: slog.New(slog.DiscardHandler)})
	return q, err
}

// Migrate makes or upgrades River's tables. Only one node may call it at a time.
func (q *Queue) Migrate(ctx context.Context) error {
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// Add adds one job or more. After the commit, call [Queue.Wake].
func (q *Queue) Add(ctx context.Context, tx *sql.Tx, jobs []Job) error {
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i] = river.InsertManyParams{Args: job, InsertOpts: &river.InsertOpts{Queue: job.Kind()}}
	}
	_, err := q.client.InsertManyFastTx(ctx, tx, params)
	return err
}

// Wake has this process start on jobs that it has committed. Other nodes find
// them only at their next patrol.
func (q *Queue) Wake(jobs []Job) {
	for _, job := range jobs {
		q.driver.bell.ring(job.Kind())
	}
}

// Unfinished returns the jobs that wait or run, as tx sees them.
func (q *Queue) Unfinished(ctx context.Context, tx *sql.Tx) (jobs []Stored, err error) {
	page := river.NewJobListParams().First(1000).States(
		rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled)
	for {
		found, err := q.client.JobListTx(ctx, tx, page)
		if err != nil || len(found.Jobs) == 0 {
			return jobs, err
		}
		for _, job := range found.Jobs {
			jobs = append(jobs, Stored{job.Kind, string(job.EncodedArgs)})
		}
		page = page.After(found.LastCursor)
	}
}

// Reclaim is for a database's only server, as it starts. It takes over at once
// from one that died, for which River would wait minutes.
func (q *Queue) Reclaim(ctx context.Context) error {
	return q.driver.GetExecutor().Exec(ctx,
		"UPDATE river_job SET state = 'available', attempt = attempt - 1 WHERE state = 'running'; DELETE FROM river_leader")
}
