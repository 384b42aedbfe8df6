package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	sqlitedriver "github.com/ncruces/go-sqlite3/driver"
	"github.com/ncruces/go-sqlite3/ext/array"
	"github.com/pressly/goose/v3"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

const (
	// DatabaseFile is the SQLite database in its folder.
	DatabaseFile  = "sheaf.db"
	serveLockFile = "serve.lock"
	openLockFile  = "open.lock"

	// connectionMemory is a ceiling on address space, not an allocation.
	connectionMemory = 1 << 30

	writerPragmas = `PRAGMA page_size=8192; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;
		PRAGMA foreign_keys=ON; PRAGMA cache_size=-8000; PRAGMA wal_autocheckpoint=4000; PRAGMA temp_store=MEMORY`
	readerPragmas = `PRAGMA query_only=ON; PRAGMA cache_size=-4000`
)

// sqlite is the dialect of the default store.
type sqlite struct {
	*committer
	serveLock *sqlite3.Conn
}

func openSQLite(ctx context.Context, dir string, serving bool) (_ dialect, reads *sql.DB, err error) {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	// SQLite would create these readable by all. The log takes the database's mode.
	if err := errors.Join(createPrivate(path), createPrivate(path+"-shm")); err != nil {
		return nil, nil, err
	}
	writes, err := openPool(path, writerPragmas, 1)
	if err != nil {
		return nil, nil, err
	}
	s := new(sqlite)
	s.committer = newCommitter(writes, s, path+"-wal")
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("%s: %w", path, s.explain(err)), s.close())
		}
	}()
	if serving {
		// A moment's wait lets a server that is being replaced finish.
		s.serveLock, err = lockExclusively(filepath.Join(dir, serveLockFile), time.Second)
		if errors.Is(err, sqlite3.BUSY) {
			err = errors.New(`another "sheaf serve" is using this data; several servers need PostgreSQL (--database)`)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	opening, err := lockExclusively(filepath.Join(dir, openLockFile), time.Hour)
	if err != nil {
		return nil, nil, err
	}
	defer opening.Close()
	if err := migrate(ctx, writes, goose.DialectSQLite3); err != nil {
		return nil, nil, err
	}
	if serving {
		// Any lease is that of a server that died.
		if _, err := writes.ExecContext(ctx, "DELETE FROM leases"); err != nil {
			return nil, nil, err
		}
	}
	reads, err = openPool(path, readerPragmas, min(max(4, runtime.GOMAXPROCS(0)), 16))
	return s, reads, err
}

func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

// lockExclusively takes a lock that ends with the process, in the one way that
// works wherever SQLite does.
func lockExclusively(path string, wait time.Duration) (*sqlite3.Conn, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	lock, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(lock.BusyTimeout(wait), lock.Exec("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

func openPool(path, pragmas string, size int) (*sql.DB, error) {
	// With its default time format, the driver takes any text that looks like a time for one.
	// The path is escaped whole: the driver would not take the slash off Windows's file:///C:/.
	escaped := strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
	connector, err := new(sqlitedriver.SQLite).OpenConnector("file:" + escaped + "?_timefmt=sqlite&modeof=" + escaped)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(translatingConnector{connector, newTranslator(), func(c *sqlite3.Conn) error {
		return errors.Join(extendSQLite(c), c.Exec(pragmas))
	}})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

// extendSQLite prepares each new connection.
func extendSQLite(c *sqlite3.Conn) error {
	// Without this, SQLite compiles a statement again for each LIMIT bound to it.
	_, err := c.Config(sqlite3.DBCONFIG_ENABLE_QPSG, true)
	return errors.Join(err,
		array.Register(c),
		registerFTS(c),
		// The built-in lower knows only ASCII.
		c.CreateFunction("lower", 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(ctx sqlite3.Context, arg ...sqlite3.Value) {
			ctx.ResultText(strings.ToLower(arg[0].Text()))
		}),
	)
}

// insertAll takes many rows a statement, which opens and descends each index once for them all.
func (*sqlite) insertAll(c conn, into, tail string, rows []row) error {
	const atOnce = 100
	var joined []row
	for ; len(rows) >= atOnce; rows = rows[atOnce:] {
		joined = append(joined, slices.Concat(rows[:atOnce]...))
	}
	if err := insertEach(c, into, tail, joined, atOnce); err != nil {
		return err
	}
	return insertEach(c, into, tail, rows, 1)
}

// insertEach runs a statement for each of its lists of arguments, which are n rows on end.
func insertEach(c conn, into, tail string, lists []row, n int) error {
	if len(lists) == 0 {
		return nil
	}
	values := ",(?" + strings.Repeat(",?", len(lists[0])/n-1) + ")"
	return c.exec("INSERT INTO "+into+" VALUES "+strings.Repeat(values, n)[1:]+" "+tail, eachOf(lists))
}

func (*sqlite) updateAll(c conn, table, set, where string, rows []row) error {
	return c.exec("UPDATE "+table+" SET "+set+" WHERE "+where, eachOf(rows))
}

func (*sqlite) nextIDs(c conn, table string, n int) ([]int64, error) {
	var last int64
	err := c.get("SELECT max(seq) FROM sqlite_sequence WHERE name = $1", table).scan(&last)
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = last + int64(i) + 1
	}
	return ids, err
}

// takeTurn has nothing to wait for, as there is one writer.
func (*sqlite) takeTurn(conn, turn) error { return nil }

func (*sqlite) explain(err error) error {
	switch {
	case err == nil, errors.As(err, new(fault.Kind)):
		return err
	case errors.Is(err, sqlite3.CONSTRAINT_UNIQUE), errors.Is(err, sqlite3.CONSTRAINT_PRIMARYKEY):
		return fault.Conflict.Errorf("%w", err)
	case errors.Is(err, sqlite3.FULL):
		return diskFull(err)
	case errors.Is(err, sqlite3.IOERR), errors.Is(err, sqlite3.BUSY):
		return unavailable(err)
	}
	return err
}

func (s *sqlite) close() error {
	return errors.Join(s.committer.close(), s.serveLock.Close())
}

// ErrFull is the [fault.Unavailable] of a write that found no space.
var ErrFull = errors.New("the database's disk is full")

func diskFull(err error) error {
	return fault.Unavailable.Errorf("%w, so nothing was changed: %w", ErrFull, err)
}

func unavailable(err error) error {
	return fault.Unavailable.Errorf("the database is unavailable: %w", err)
}
