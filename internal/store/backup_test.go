package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A plainDB reads a database by itself, and not as a backup does.
type plainDB struct {
	t *testing.T
	*sql.DB
	listTables string
}

func openPlain(t *testing.T, config store.Config) plainDB {
	driver, source, tables := "pgx", config.URL, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
	if config.URL == "" {
		driver, source, tables = "sqlite3", filepath.Join(config.Dir, store.DatabaseFile), "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
	}
	db, err := sql.Open(driver, source)
	succeed(t, err)
	t.Cleanup(func() { db.Close() })
	return plainDB{t, db, tables}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rows returns each row of a query as text, in the query's order.
func (db plainDB) rows(query string) (all []string) {
	rows, err := db.Query(query)
	succeed(db.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	succeed(db.t, err)
	values, dest := make([]any, len(columns)), make([]any, len(columns))
	for i := range dest {
		if dest[i] = &values[i]; columns[i] == "revision" || columns[i] == "rewritten" {
			dest[i] = new(any) // building the search index raises them
		}
	}
	for rows.Next() {
		succeed(db.t, rows.Scan(dest...))
		all = append(all, strings.TrimSpace(fmt.Sprintln(values...)))
	}
	succeed(db.t, rows.Err())
	return all
}

// tables returns those that a backup must carry: all but the ones named here.
func (db plainDB) tables() []string {
	return slices.DeleteFunc(db.rows(db.listTables), func(name string) bool {
		return strings.HasPrefix(name, "search_terms") || strings.HasPrefix(name, "river_") ||
			slices.Contains([]string{"goose_db_version", "leases", "allowances", "search_state", "search_entries", "search_words", "search_sequels"}, name)
	})
}

func (db plainDB) dump() map[string][]string {
	dump := map[string][]string{}
	for _, table := range db.tables() {
		dump[table] = slices.Sorted(slices.Values(db.rows("SELECT * FROM " + table)))
	}
	return dump
}

// fillEmptyTables gives a row to each table that the test knows nothing of. In
// it, whatever refers to another row refers to the first.
func (db plainDB) fillEmptyTables() {
	for _, table := range db.tables() {
		if len(db.rows("SELECT 1 FROM "+table)) == 0 {
			values := db.rows(`SELECT CASE WHEN type = 'TEXT' THEN '''{}''' WHEN NOT "notnull" AND NOT pk THEN 'NULL' WHEN type = 'BLOB' THEN 'x''''' ELSE '1' END
				FROM pragma_table_info('` + table + `')`)
			_, err := db.Exec("PRAGMA foreign_keys=OFF; INSERT INTO " + table + " VALUES (" + strings.Join(values, ", ") + ")")
			succeed(db.t, err)
		}
	}
}

func newsEntries(from, n int) (entries []store.Content) {
	for i := range n {
		entries = append(entries, store.Content{GUID: fmt.Sprint(from + i), Title: "2025-01-01T00:00:00Z", HTML: "<p>Les chevaux</p>"})
	}
	return entries
}

const droppedURL = "https://example.org/dropped"

func TestBackupCarriesEveryTable(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, between store.Config) {
		ctx, first := t.Context(), storetest.SQLite(t)
		first.Language = "fr"
		s := storetest.Open(t, first)
		l := storetest.Account(t, s, "desk")
		storetest.Subscribe(t, l, newsURL, "World")
		storetest.Publish(t, s, newsURL, newsEntries(0, 250)...)
		dropped := storetest.Subscribe(t, l, droppedURL, "")
		storetest.Publish(t, s, droppedURL, newsEntries(0, 3)...)
		lastID, err := l.LastItemID(ctx)
		succeed(t, err)
		succeed(t, l.Unsubscribe(ctx, dropped))
		_, err = l.Mark(ctx, []int64{1, 2}, store.MarkRead, store.Star)
		succeed(t, err)
		openPlain(t, first).fillEmptyTables()
		want := openPlain(t, first).dump()

		for _, next := range []store.Config{between, storetest.SQLite(t)} {
			file := filepath.Join(t.TempDir(), "backup")
			succeed(t, s.Backup(ctx, file))
			succeed(t, store.Restore(ctx, next, file))
			if diff := cmp.Diff(want, openPlain(t, next).dump()); diff != "" {
				t.Fatalf("after a restore (-want +got):\n%s", diff)
			}
			if err := store.Restore(ctx, next, file); err == nil || !strings.Contains(err.Error(), "not overwritten") {
				t.Errorf("a second restore: %v", err)
			}
			s = storetest.Open(t, next)
			if found, err := s.Library(1).Search(ctx, store.Search{Text: "cheval"}); err != nil || found.Total != 250 {
				t.Errorf("search finds %d, %v", found.Total, err)
			}
		}
		storetest.Subscribe(t, s.Library(1), droppedURL, "")
		page, err := s.Library(1).Items(ctx, store.Query{Filter: store.Filter{AfterID: lastID}})
		if err != nil || len(page.Items) != 3 {
			t.Errorf("%d of 3 new items have ids that were never used, %v", len(page.Items), err)
		}
	})
}

func TestBackupIsOfOneMoment(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		storetest.Subscribe(t, storetest.Account(t, s, "desk"), newsURL, "")
		file, restored := filepath.Join(t.TempDir(), "backup"), storetest.SQLite(t)
		done := make(chan error, 1)
		go func() { done <- s.Backup(t.Context(), file) }()
		for n := 0; len(done) == 0; n++ {
			storetest.Publish(t, s, newsURL, newsEntries(n, 1)...)
		}
		succeed(t, <-done)
		succeed(t, store.Restore(t.Context(), restored, file))
		counts := openPlain(t, restored).rows(`SELECT total_items FROM folders WHERE feeds > 0 UNION SELECT total FROM counts
			UNION SELECT count(*) FROM contents UNION SELECT count(*) FROM entries UNION SELECT count(*) FROM items`)
		if len(counts) != 1 {
			t.Errorf("the tables disagree: %v", counts)
		}
	})
}

func TestRestoreOfOtherFiles(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, storetest.SQLite(t))
	storetest.Account(t, s, "desk")
	change := func(statement string) func(store.Config) {
		return func(backup store.Config) {
			_, err := openPlain(t, backup).Exec(statement)
			succeed(t, err)
		}
	}
	for _, tt := range []struct {
		name    string
		prepare func(backup store.Config)
		want    string
	}{
		{"cut off", func(backup store.Config) {
			succeed(t, os.Truncate(filepath.Join(backup.Dir, store.DatabaseFile), 100_000))
		}, "damaged or cut off"},
		{"newer", change("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"), "use a newer Sheaf"},
	} {
		backup, into := storetest.SQLite(t), storetest.SQLite(t)
		file := filepath.Join(backup.Dir, store.DatabaseFile)
		succeed(t, s.Backup(t.Context(), file))
		tt.prepare(backup)
		if err := store.Restore(t.Context(), into, file); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: %v, want %q", tt.name, err, tt.want)
		}
		if accounts := openPlain(t, into).rows("SELECT name FROM accounts"); accounts != nil {
			t.Errorf("%s: left %v", tt.name, accounts)
		}
	}
}
