package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

// A backup is an SQLite database with the store's schema and no search index,
// whichever database it came from. So the migrations that upgrade a store
// upgrade an old backup too.
const (
	// backupMark is "Shfb", as its header's application id at markOffset.
	backupMark, markOffset = "Shfb", 68
	// A file that is being built needs no journal: on a failure it is thrown away.
	buildingPragmas = "PRAGMA page_size=8192; PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-32000; PRAGMA application_id=0x53686662"
)

func checkBackup(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	mark := make([]byte, len(backupMark))
	if _, err := file.ReadAt(mark, markOffset); err != nil || string(mark) != backupMark {
		return fmt.Errorf(`%s was not made by "sheaf backup"`, path)
	}
	return nil
}

// Backup writes a copy of the store at one moment to a file that only its owner
// can read. A server may go on meanwhile. It replaces an earlier backup, once
// the new one is whole, and no other file.
func (s *Store) Backup(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) && checkBackup(path) != nil {
		return fmt.Errorf("%s exists and is not a backup, so it is not replaced", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, cause.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(s.backUpInto(ctx, file.Name()), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.Rename(file.Name(), path)
}

func (s *Store) backUpInto(ctx context.Context, path string) (err error) {
	db, err := openUpgraded(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, db.Close()) }()
	moment, err := s.reads.BeginTx(ctx, &sql.TxOptions{Isolation: s.snapshot(), ReadOnly: true})
	if err != nil {
		return s.explain(err)
	}
	defer rollBack(moment)
	filling, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer rollBack(filling)
	to := conn{ctx, filling, new(sqlite)}
	tables, err := tablesOf(to)
	if err != nil {
		return err
	}
	if err := copyStore(tables, conn{ctx, moment, s.dialect}, to); err != nil {
		return err
	}
	if err := s.park(moment, to); err != nil {
		return fmt.Errorf("copying jobs: %w", err)
	}
	return filling.Commit()
}

// openFile opens an SQLite file that is not a store's.
func openFile(path, pragmas string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return openPool(path, pragmas, 1)
}

// openUpgraded opens a scratch file, and brings it to the present format.
func openUpgraded(ctx context.Context, path string) (*sql.DB, error) {
	db, err := openFile(path, buildingPragmas)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, goose.DialectSQLite3); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// copyStore copies the tables and the default language, and leaves the search
// index to be built when the copy is next opened.
func copyStore(tables []table, from, to conn) error {
	for _, t := range tables {
		if err := copyTable(t, from, to); err != nil {
			return fmt.Errorf("copying %s: %w", t.name, err)
		}
	}
	var language string
	if err := from.get("SELECT language FROM search_state").scan(&language); err != nil {
		return err
	}
	return to.exec("UPDATE search_state SET language = $1, complete = false", language)
}

// Restore loads a backup into an empty store, wholly or not at all, and builds
// its search index. The backup is left as it is.
func Restore(ctx context.Context, config Config, path string) error {
	if err := checkBackup(path); err != nil {
		return err
	}
	config.Serving = true // which keeps a server out meanwhile
	s, err := Open(ctx, config)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.load(ctx, path), s.Close()); err != nil {
		return err
	}
	if s, err = Open(ctx, config); err != nil {
		return fmt.Errorf("the data is restored, but its search index is left for the next start: %w", err)
	}
	return s.Close()
}

func (s *Store) load(ctx context.Context, path string) error {
	db, err := openFile(path, readerPragmas)
	if err != nil {
		return err
	}
	defer db.Close()
	from := conn{ctx, db, new(sqlite)}
	var verdict string
	if err := from.get("PRAGMA quick_check(1)").scan(&verdict); err != nil || verdict != "ok" {
		return fmt.Errorf("%s is damaged or cut off: %w", path, cmp.Or(err, errors.New(verdict)))
	}
	const selectFormat = "SELECT max(version_id) FROM goose_db_version"
	var found, known int64
	if err := cmp.Or(from.get(selectFormat).scan(&found), s.read(ctx).get(selectFormat).scan(&known)); err != nil {
		return err
	}
	if found != known {
		return s.loadUpgraded(ctx, path)
	}
	return s.fill(from)
}

// loadUpgraded loads a backup of another format, by way of a copy.
func (s *Store) loadUpgraded(ctx context.Context, path string) error {
	original, err := os.Open(path)
	if err != nil {
		return err
	}
	defer original.Close()
	scratch, err := os.CreateTemp("", "sheaf-restore-")
	if err != nil {
		return err
	}
	defer os.Remove(scratch.Name())
	_, err = io.Copy(scratch, original)
	if err := cmp.Or(err, scratch.Close()); err != nil {
		return err
	}
	db, err := openUpgraded(ctx, scratch.Name())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer db.Close()
	return s.fill(conn{ctx, db, new(sqlite)})
}

func (s *Store) fill(from conn) error {
	tables, err := tablesOf(from)
	if err != nil {
		return err
	}
	return s.write(from.ctx, func(tx *tx) error {
		for _, t := range tables {
			var used bool
			if err := tx.get("SELECT EXISTS (SELECT 1 FROM " + t.name + ")").scan(&used); err != nil {
				return err
			}
			if used {
				return fmt.Errorf("there is data here already (%s), and it is not overwritten; restore into a new folder or an empty database", t.name)
			}
		}
		return copyStore(tables, from, tx.conn)
	})
}
