package queue

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A job that fails is tried again after 1, 2, 4 ... minutes: for 17 hours in all.
const (
	Attempts   = 11
	firstRetry = time.Minute
)

const (
	// patrol is how often to look for retries, and for jobs that other processes have added.
	patrol = 5 * time.Second
	// jobTime bounds an attempt. One that has run for longer than lostAfter was on
	// a node that died; River looks for those every 30 seconds.
	jobTime, lostAfter = 50 * time.Second, time.Minute
	// stopTime is how long attempts may go on at a shutdown. Those cut off do not count.
	stopTime = 2 * time.Second
	// keptFor is how long a finished job stays in the table.
	keptFor = time.Minute
)

// A Worker does the jobs of one kind.
type Worker struct {
	kind     string
	atOnce   int
	register func(*river.Workers)
}

// Handle returns a worker that does up to atOnce jobs at a time. A job for
// which do fails is tried again.
func Handle[J Job](atOnce int, do func(context.Context, J) error) Worker {
	work := func(ctx context.Context, job *river.Job[J]) error {
		if err := do(ctx, job.Args); err != nil {
			return cmp.Or(ctx.Err(), err) // by which River knows a shutdown
		}
		return nil
	}
	var job J
	return Worker{job.Kind(), atOnce, func(all *river.Workers) { river.AddWorker(all, river.WorkFunc(work)) }}
}

// Later is the error of a job that could not begin. It comes back within the
// time given, and has used no attempt.
func Later(within time.Duration) error { return river.JobSnooze(within/2 + rand.N(within/2)) }

// UnlessGone returns nil if err is [fault.NotFound]: what the job was about is no more.
func UnlessGone(err error) error {
	if errors.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// A Config says how jobs are done.
type Config struct {
	Workers []Worker
	Log     *slog.Logger
	// FirstRetry replaces the minute from which the pauses double.
	FirstRetry time.Duration
	// Patrol replaces the five seconds between looks for jobs that nothing has announced.
	Patrol time.Duration
}

// Run does jobs until ctx ends. River runs only while there are some, since it
// writes to the database every few seconds whether or not it has work.
func (q *Queue) Run(ctx context.Context, config Config) {
	config.FirstRetry, config.Patrol = cmp.Or(config.FirstRetry, firstRetry), cmp.Or(config.Patrol, patrol)
	for ctx.Err() == nil {
		if !q.isEmpty(ctx) {
			if err := q.drain(ctx, config); err != nil && ctx.Err() == nil {
				config.Log.Error("starting on jobs", "error", err)
			}
		}
		select {
		case <-q.driver.bell.rung:
		case <-time.After(config.Patrol):
		case <-ctx.Done():
		}
	}
}

// isEmpty is true too while the database is out of reach, as nothing can be done then.
func (q *Queue) isEmpty(ctx context.Context) bool {
	var some bool
	return q.reads.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM river_job)").Scan(&some) != nil || !some
}

// drain runs River until it has done every job and cleared it away.
func (q *Queue) drain(ctx context.Context, config Config) error {
	client, err := river.NewClient(q.driver, config.forRiver())
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	if err := client.Start(running); err != nil {
		return err
	}
	for ticks := time.Tick(config.Patrol); running.Err() == nil; {
		select {
		case <-ticks:
			if q.isEmpty(ctx) {
				stop()
			}
		case <-running.Done():
		}
	}
	<-client.Stopped()
	q.driver.bell.ring("") // in case River took the bell for a job as it stopped
	return nil
}

func (c Config) forRiver() *river.Config {
	config := &river.Config{
		Workers: river.NewWorkers(), Queues: map[string]river.QueueConfig{},
		Logger: slog.New(warnings{c.Log.Handler()}), RetryPolicy: doubling(c.FirstRetry),
		FetchCooldown: river.FetchCooldownMin, FetchPollInterval: min(c.Patrol, c.FirstRetry),
		JobTimeout: jobTime, RescueStuckJobsAfter: lostAfter, SoftStopTimeout: stopTime,
		CompletedJobRetentionPeriod: keptFor, CancelledJobRetentionPeriod: keptFor, DiscardedJobRetentionPeriod: keptFor,
	}
	for _, w := range c.Workers {
		w.register(config.Workers)
		config.Queues[w.kind] = river.QueueConfig{MaxWorkers: w.atOnce}
	}
	return config
}

// doubling is the first pause before a retry.
type doubling time.Duration

func (d doubling) NextRetry(job *rivertype.JobRow) time.Time {
	if job.AttemptedAt != nil && time.Since(*job.AttemptedAt) > lostAfter { // it has not failed, and has waited enough
		return time.Now().Add(time.Second) // River refuses a time that has passed
	}
	return time.Now().Add(time.Duration(d) << max(job.Attempt-1, 0))
}

// warnings keeps River's routine out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
