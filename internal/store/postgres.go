package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

const (
	postgresConnections = 10
	// insertRows bounds an insert, of which pgx and the server each hold several copies.
	insertRows = 100
	// longTransaction is the time in which one may have grown a table.
	longTransaction = 250 * time.Millisecond
	// A transaction that was certainly not committed is tried this many times,
	// at pauses that double from firstRetry: three seconds in all.
	postgresAttempts = 7
	firstRetry       = 50 * time.Millisecond
)

// postgres is the dialect of a store that several nodes share.
type postgres struct {
	db          *sql.DB
	placeholder *regexp.Regexp
	config      *pgx.ConnConfig
	settle      *time.Timer
	unmerged    atomic.Int64 // what this node has added to the pending list
}

func openPostgres(ctx context.Context, address string) (dialect, *sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, nil, err // pgx hides the password
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, c *pgx.Conn) error {
		passVectorsAsBytes(c.TypeMap())
		// Compiling costs more than any query here. Each has an index, which a
		// plan kept from when its table was small must use too. A node that
		// freezes must not keep its locks. And a statement that has waited for a
		// lock must see what its holder wrote, whatever the database's own default.
		_, err := c.Exec(ctx, `SET jit = off; SET enable_seqscan = off; SET idle_in_transaction_session_timeout = '5min';
			SET default_transaction_isolation = 'read committed'`)
		return err
	}))
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	p := &postgres{db: db, config: config, placeholder: regexp.MustCompile(`\$(\d+)`)}
	if err := p.migrate(ctx); err != nil {
		db.Close()
		return nil, nil, p.explain(err)
	}
	p.settle = time.AfterFunc(settleDelay, func() { p.analyzeGrown(); p.mergePending(context.Background()) })
	return p, db, nil
}

// migrate makes nodes that start together wait for the first.
func (p *postgres) migrate(ctx context.Context) error {
	session, err := p.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	var encoding string
	err = session.QueryRowContext(ctx, "SELECT current_setting('server_encoding') FROM pg_advisory_lock($1)", turnMigrate).Scan(&encoding)
	if err != nil {
		return err
	}
	if encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s: create it with ENCODING 'UTF8'", encoding)
	}
	// Whoever moves from Miniflux has its database's address at hand.
	var taken bool
	err = session.QueryRowContext(ctx, `SELECT coalesce(bool_or(tablename = 'entries') AND NOT bool_or(tablename = 'sources'), false)
		FROM pg_tables WHERE schemaname = current_schema()`).Scan(&taken)
	if err != nil {
		return err
	}
	if taken {
		return errors.New(`the database holds another program's tables: give Sheaf an empty one, and move from Miniflux with "sheaf import"`)
	}
	if err := migrate(ctx, p.db, goose.DialectPostgres); err != nil {
		return err
	}
	_, err = session.ExecContext(ctx, "SELECT pg_advisory_unlock($1)", turnMigrate)
	return err
}

// analyzeGrown samples the tables that have doubled. Autovacuum would within
// minutes, but until then the lists of a first import are planned blind, and
// take up to a hundred times as long. A failure can wait for it too.
// A sample that was taken during a long transaction saw its pages but none of
// their rows, and is taken again.
func (p *postgres) analyzeGrown() {
	c := conn{context.Background(), p.db, p}
	grown, _ := column[string](c, `SELECT CAST(oid AS regclass) FROM pg_class
		WHERE relkind = 'r' AND relnamespace = CAST(current_schema() AS regnamespace)
			AND (pg_relation_size(oid) > 2 * 8192 * CAST(relpages AS BIGINT) OR reltuples < relpages - 10)`)
	if len(grown) > 0 {
		_ = c.exec("SET LOCAL default_statistics_target = 10; ANALYZE (SKIP_LOCKED) " + strings.Join(grown, ", "))
	}
}

func (p *postgres) transact(ctx context.Context, fn func(conn) error) error {
	defer func(began time.Time) {
		if time.Since(began) > longTransaction {
			p.settle.Reset(settleDelay)
		}
	}(time.Now())
	for attempt := 1; ; attempt++ {
		again, err := p.attempt(ctx, fn)
		if !again || attempt == postgresAttempts {
			return p.explain(err)
		}
		select {
		case <-ctx.Done():
			return p.explain(err)
		case <-time.After(firstRetry << (attempt - 1)):
		}
	}
}

// attempt runs fn once. A commit that fails may have happened, so it is never tried again.
func (p *postgres) attempt(ctx context.Context, fn func(conn) error) (again bool, err error) {
	tx, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return connectionLost(err), err
	}
	defer rollBack(tx)
	if err := fn(conn{ctx, tx, p}); err != nil {
		return connectionLost(err) || sqlState(err) == deadlockDetected, err
	}
	if err = tx.Commit(); err != nil && sqlState(err) == "" {
		err = unavailable(err)
	}
	return false, err
}

func (p *postgres) insertAll(c conn, into, tail string, rows []row) error {
	for batch := range slices.Chunk(rows, insertRows) {
		from, columns, err := unnest(batch)
		if err != nil {
			return err
		}
		if err := c.exec("INSERT INTO "+into+" SELECT * FROM "+from+" "+tail, columns...); err != nil {
			return err
		}
	}
	return nil
}

func (p *postgres) updateAll(c conn, table, set, where string, rows []row) error {
	from, columns, err := unnest(rows)
	if err != nil {
		return err
	}
	rename := func(s string) string { return p.placeholder.ReplaceAllString(s, "batch.c$1") }
	return c.exec("UPDATE "+table+" SET "+rename(set)+" FROM "+from+" WHERE "+rename(where), columns...)
}

// unnest turns rows into one array for each column, and the FROM item that
// turns them back: a table "batch" with columns c1, c2 ...
func unnest(rows []row) (from string, columns row, err error) {
	var arrays, names []string
	for i := range rows[0] {
		values := make([]any, len(rows))
		for j, r := range rows {
			if values[j], err = driverValue(r[i]); err != nil {
				return "", nil, err
			}
		}
		var kind string
		switch values[0].(type) {
		case int64:
			kind, columns = "bigint", append(columns, typed[int64](values))
		case bool:
			kind, columns = "boolean", append(columns, typed[bool](values))
		case string:
			kind, columns = "text", append(columns, typed[string](values))
		case []byte:
			kind, columns = "bytea", append(columns, typed[[]byte](values))
		default:
			return "", nil, fmt.Errorf("a batch cannot hold %T", values[0])
		}
		arrays, names = append(arrays, fmt.Sprintf("$%d::%s[]", i+1, kind)), append(names, fmt.Sprint("c", i+1))
	}
	return "unnest(" + strings.Join(arrays, ", ") + ") AS batch (" + strings.Join(names, ", ") + ")", columns, nil
}

func typed[T any](values []any) []T { return pluck(values, func(v any) T { return v.(T) }) }

func (*postgres) nextIDs(c conn, table string, n int) ([]int64, error) {
	return column[int64](c, "SELECT nextval('"+table+"_id_seq') FROM generate_series(1, $1) ORDER BY 1", n)
}

func (*postgres) takeTurn(c conn, t turn) error {
	return c.exec("SELECT pg_advisory_xact_lock($1)", int64(t))
}

// Codes from the appendix "PostgreSQL Error Codes".
const (
	uniqueViolation    = "23505"
	deadlockDetected   = "40P01"
	diskIsFull         = "53100"
	tooManyConnections = "53300"
	classConnection    = "08"
	classShutdown      = "57P"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

func connectionLost(err error) bool {
	if state := sqlState(err); state != "" {
		return strings.HasPrefix(state, classConnection) || strings.HasPrefix(state, classShutdown) || state == tooManyConnections
	}
	return errors.As(err, new(*net.OpError)) || errors.As(err, new(*pgconn.ConnectError)) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (*postgres) explain(err error) error {
	switch {
	case err == nil, errors.As(err, new(fault.Kind)):
		return err
	case sqlState(err) == uniqueViolation:
		return fault.Conflict.Errorf("%w", err)
	case sqlState(err) == diskIsFull:
		return diskFull(err)
	case connectionLost(err):
		return unavailable(err)
	}
	return err
}

// close leaves the pool, which is also that of reads.
func (p *postgres) close() error {
	p.settle.Stop()
	return nil
}
