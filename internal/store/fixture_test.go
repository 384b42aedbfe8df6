package store_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// testdata/formats holds a small database of each format version, as an SQLite
// file and as a PostgreSQL dump. A released one never changes.
const (
	fixtures      = "testdata/formats"
	writeFixtures = "go test ./internal/store -run Formats -write-fixtures"
)

var writingFixtures = flag.Bool("write-fixtures", false, "write the fixtures of the current format version")

func fixturePost() store.Content {
	c := post("chevaux", 1)
	c.Language, c.Author, c.Keywords = "fr", "News desk", []string{"forêt"}
	c.Enclosures = []feed.Enclosure{{URL: "https://example.org/a.mp3", Type: "audio/mpeg", Length: 7}}
	return c
}

func fixtureOrigin() store.Origin {
	return store.Origin{URL: notesURL, Options: store.Options{Username: "desk", Password: "sample", Cookie: "member=1"}}
}

// fillFixture gives every table a row. What it adds, checkFixture must find in every later version.
func fillFixture(w *world) {
	w.publish(newsURL, fixturePost(), post("read", 2), post("withdrawn", 3), post("original", 4))
	w.mark(w.desk, "chevaux", store.Star)
	w.mark(w.desk, "read", store.MarkRead)
	w.check(w.desk.SetPlayed(w.Context(), w.item(w.desk, "chevaux").ID, fixturePost().Enclosures[0].URL, 90))
	w.check(w.desk.ReplaceContent(w.Context(), w.item(w.desk, "original").ID, storetest.Draft(w.Store, post("edited", 4))))
	storetest.Apply(w, w.Store, newsURL, &store.Update{Withdrawn: []int64{w.item(w.desk, "withdrawn").EntryID}})
	w.check(second(w.desk.AddSubscriptions(w.Context(), []store.Plan{{Origin: fixtureOrigin()}})))
	openPlain(w.T, w.config).fillEmptyTables()
}

func checkFixture(w *world) {
	w.shows(w.desk, "chevaux!*", "read", "edited!")
	item, want := w.item(w.desk, "chevaux"), fixturePost()
	w.same([]any{item.ID, item.HTML, item.Author, item.Published, item.Keywords, item.Enclosures, item.Played},
		[]any{int64(4), want.HTML, want.Author, want.Published, want.Keywords, want.Enclosures, []int{90}})
	found, err := w.desk.Search(w.Context(), store.Search{Text: "cheval"})
	w.check(err)
	w.same(found.Total, 1)
	known, err := w.HasSource(w.Context(), fixtureOrigin())
	w.check(err)
	w.same(known, true)

	w.publish(newsURL, post("new", 0))
	w.same(w.item(w.desk, "new").ID > item.ID, true)
}

func TestEveryFormatsFixtureOpensWhole(t *testing.T) {
	if *writingFixtures {
		writeCurrentFixtures(t)
	}
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		storetest.Open(t, config)
		fresh := openPlain(t, config)
		if _, err := os.Stat(fixturePath(config, fresh.version())); err != nil {
			t.Errorf("%v: run %s", err, writeFixtures)
		}
		paths, err := filepath.Glob(fixturePath(config, "*"))
		succeed(t, err)
		for _, path := range paths {
			old := loadFixture(t, path)
			before, db := openPlain(t, old).dump(), openPlain(t, old) // a connection's plans do not outlive a migration
			w := &world{T: t, clock: storetest.NewClock()}
			old.Now = w.clock.Now
			w.Store = storetest.Open(t, old)
			w.desk = w.Library(1)
			if !slices.Equal(db.schema(), fresh.schema()) {
				t.Fatalf("%s does not migrate to the current schema. If its version was never released, run %s", path, writeFixtures)
			}
			for table, rows := range db.dump() {
				if len(rows) < len(before[table]) {
					t.Errorf("%s: %s has lost rows", path, table)
				}
			}
			checkFixture(w)
		}
	})
}

func fixturePath(config store.Config, version string) string {
	if config.URL != "" {
		return filepath.Join(fixtures, version+".postgres.sql.gz")
	}
	return filepath.Join(fixtures, version+".sqlite.gz")
}

func (db plainDB) version() string { return db.rows("SELECT max(version_id) FROM goose_db_version")[0] }

// schema lists every column and index.
func (db plainDB) schema() []string {
	if strings.Contains(db.listTables, "sqlite_schema") {
		return db.rows(`SELECT s.name, c.name, c.type FROM sqlite_schema s LEFT JOIN
			pragma_table_info(CASE WHEN s.rootpage > 0 THEN s.name END) c ORDER BY 1, 2`)
	}
	return db.rows(`SELECT table_name || ' ' || column_name || ' ' || data_type FROM information_schema.columns WHERE table_schema = current_schema()
		UNION SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema() ORDER BY 1`)
}

func loadFixture(t *testing.T, path string) store.Config {
	packed, err := os.ReadFile(path)
	succeed(t, err)
	unzip, err := gzip.NewReader(bytes.NewReader(packed))
	succeed(t, err)
	data, err := io.ReadAll(unzip)
	succeed(t, err)
	if strings.HasSuffix(path, ".sqlite.gz") {
		config := storetest.SQLite(t)
		succeed(t, os.WriteFile(filepath.Join(config.Dir, store.DatabaseFile), data, 0o600))
		return config
	}
	config := storetest.Postgres(t)
	succeed(t, second(rawDB(t, config).Exec(string(data))))
	return config
}

func writeCurrentFixtures(t *testing.T) {
	save := func(config store.Config, data []byte) {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		succeed(t, second(zip.Write(data)))
		succeed(t, zip.Close())
		succeed(t, os.MkdirAll(fixtures, 0o755))
		succeed(t, os.WriteFile(fixturePath(config, openPlain(t, config).version()), packed.Bytes(), 0o644))
	}
	w := newWorld(t, storetest.SQLite(t))
	fillFixture(w)
	copied, backup := filepath.Join(t.TempDir(), "copy"), filepath.Join(t.TempDir(), "backup")
	w.check(second(rawDB(t, w.config).Exec("VACUUM INTO ?", copied)))
	data, err := os.ReadFile(copied)
	w.check(err)
	save(w.config, data)

	postgres := storetest.Postgres(t)
	w.check(w.Backup(t.Context(), backup))
	w.check(store.Restore(t.Context(), postgres, backup))
	dump, err := exec.Command(testenv.Program(t, "pg_dump"), "--inserts", "--no-owner", postgres.URL).Output()
	w.check(err)
	save(postgres, regexp.MustCompile(`(?m)^(--|\\).*\n`).ReplaceAll(dump, nil)) // comments, and psql's own commands
}
