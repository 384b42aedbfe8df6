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
	_, err = provider.Up(ctx)
	return err
}
