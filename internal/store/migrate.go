package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/sheaf-feeds/sheaf/internal/queue"
)

// A migration is NNNN_name.sql, or a pair NNNN_name.sqlite3.sql and
// NNNN_name.postgres.sql. The highest number is the format's version. Each runs
// in a transaction, and a released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	foreign, err := fs.Glob(files, "*.*.sql")
	if err != nil {
		return err
	}
	foreign = slices.DeleteFunc(foreign, func(name string) bool { return strings.HasSuffix(name, "."+string(dialect)+".sql") })
	provider, err := goose.NewProvider(dialect, db, files, goose.WithExcludeNames(foreign), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("the database has format %d and this Sheaf knows only up to %d: use a newer Sheaf", found, known)
	}
	if found == known {
		return nil
	}
	if err := migrateQueue(ctx, db, dialect); err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// migrateQueue runs only as the format rises, so a River with new migrations
// needs one here too. That also keeps an older Sheaf away from its tables.
func migrateQueue(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	q, err := queue.Postgres(db)
	if dialect == goose.DialectSQLite3 {
		q, err = queue.SQLite(db, db)
	}
	if err != nil {
		return err
	}
	return q.Migrate(ctx)
}
