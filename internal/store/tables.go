package store

import (
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// A table is what copying one needs to know.
type table struct {
	name    string
	columns []string
	// counted says that the database gives out its ids.
	counted bool
}

// isCarried is false of the tables that a copy does without: the search index,
// which is rebuilt, River's, whose jobs are parked instead, what only running
// nodes need, and the databases' own.
func isCarried(name string) bool {
	family, _, _ := strings.Cut(name, "_")
	return !slices.Contains([]string{"search", "river", "leases", "allowances", "sqlite", "goose"}, family)
}

// tablesOf reads the carried tables from an SQLite database's own schema, so
// that no list can miss a later one. Each comes after those that it refers to.
func tablesOf(c conn) (ordered []table, err error) {
	all, err := list(c, func(t *table) row { return row{&t.name, &t.counted} },
		"SELECT name, sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE type = 'table' ORDER BY name")
	if err != nil {
		return nil, err
	}
	pending := map[string]table{}
	for _, t := range all {
		if isCarried(t.name) {
			pending[t.name] = t
		}
	}
	var add func(names []string) error
	add = func(names []string) error {
		for _, name := range names {
			t, ok := pending[name]
			if !ok {
				continue
			}
			delete(pending, name)
			parents, err := column[string](c, `SELECT "table" FROM pragma_foreign_key_list($1)`, name)
			if err != nil {
				return err
			}
			if err := add(parents); err != nil {
				return err
			}
			if t.columns, err = column[string](c, `SELECT '"' || name || '"' FROM pragma_table_info($1)`, name); err != nil {
				return err
			}
			ordered = append(ordered, t)
		}
		return nil
	}
	err = add(pluck(all, func(t table) string { return t.name }))
	return ordered, err
}

// rowsAtOnce keeps an INSERT well within both databases' limits on arguments.
const rowsAtOnce = 100

// copyTable adds a table's rows to the same table elsewhere. Its last id goes
// too, so that those of deleted rows are not given out again.
func copyTable(t table, from, to conn) error {
	columns := strings.Join(t.columns, ", ")
	insert := func(values row) string {
		return "INSERT INTO " + t.name + " (" + columns + ") VALUES " + tuples(len(values), len(t.columns))
	}
	// Not insertAll, as a column may hold NULL.
	next, dest := make(row, len(t.columns)), make(row, len(t.columns))
	for i := range next {
		dest[i] = &next[i]
	}
	var batch row
	full := insert(make(row, rowsAtOnce*len(next)))
	err := from.each(dest, func() error {
		if batch = append(batch, next...); len(batch) < rowsAtOnce*len(next) {
			return nil
		}
		err := to.exec(full, batch...)
		batch = batch[:0]
		return err
	}, "SELECT "+columns+" FROM "+t.name)
	if err == nil && len(batch) > 0 {
		err = to.exec(insert(batch), batch...)
	}
	if err != nil || !t.counted {
		return err
	}
	last, err := from.dialect.lastID(from, t.name)
	if err != nil || last == 0 {
		return err
	}
	return to.dialect.setLastID(to, t.name, last)
}

// tuples returns n placeholders in rows: ($1,$2),($3,$4).
func tuples(n, width int) string {
	places := make([]string, n)
	for i := range places {
		places[i] = "$" + strconv.Itoa(i+1)
	}
	var rows []string
	for row := range slices.Chunk(places, width) {
		rows = append(rows, "("+strings.Join(row, ",")+")")
	}
	return strings.Join(rows, ",")
}

// A copier is the part of a [dialect] that copying a database needs.
type copier interface {
	// snapshot is the isolation in which a reader sees one moment and holds up no writer.
	snapshot() sql.IsolationLevel
	// lastID returns the highest id that a table has ever given out, or 0.
	lastID(c conn, table string) (int64, error)
	setLastID(c conn, table string, id int64) error
}

func (*sqlite) snapshot() sql.IsolationLevel { return sql.LevelDefault }

func (*sqlite) lastID(c conn, table string) (id int64, err error) {
	err = c.get("SELECT max(seq) FROM sqlite_sequence WHERE name = $1", table).scan(&id)
	return id, err
}

func (*sqlite) setLastID(c conn, table string, id int64) error {
	if err := c.exec("DELETE FROM sqlite_sequence WHERE name = $1", table); err != nil {
		return err
	}
	return c.exec("INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)", table, id)
}

func (*postgres) snapshot() sql.IsolationLevel { return sql.LevelRepeatableRead }

func (*postgres) lastID(c conn, table string) (id int64, err error) {
	err = c.get("SELECT CASE WHEN is_called THEN last_value END FROM " + table + "_id_seq").scan(&id)
	return id, err
}

func (*postgres) setLastID(c conn, table string, id int64) error {
	return c.exec("SELECT setval('"+table+"_id_seq', $1)", id)
}
