package store

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"
)

func TestRestoreUpgradesAnOldBackup(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, file, config := t.Context(), filepath.Join(t.TempDir(), "backup"), Config{Dir: t.TempDir()}
	check(createPrivate(file))
	db, err := openFile(file, buildingPragmas)
	check(err)
	defer db.Close()
	files, err := fs.Sub(migrations, "migrations")
	check(err)
	twins, err := fs.Glob(files, "*.postgres.sql")
	check(err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithExcludeNames(twins))
	check(err)
	_, err = provider.UpTo(ctx, 1)
	check(err)
	_, err = db.Exec("INSERT INTO accounts (id, name, admin, password_hash, created_at) VALUES (7, 'desk', true, '', 1)")
	check(err)

	check(Restore(ctx, config, file))
	s, err := Open(ctx, config)
	check(err)
	defer s.Close()
	if account, err := s.Account(ctx, 7); err != nil || account.Name != "desk" {
		t.Errorf("account = %+v, %v", account, err)
	}
	if version, err := provider.GetDBVersion(ctx); err != nil || version != 1 {
		t.Errorf("the backup now has format %d, %v", version, err)
	}
}
