package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A conn runs statements on a pool or in a transaction. Its arguments and
// destinations may be of the types that values.go lists.
type conn struct {
	ctx context.Context
	db  interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
	dialect dialect
}

// A row is a statement's arguments, or the destinations of a query's columns.
type row = []any

func (c conn) exec(query string, args ...any) error {
	_, err := c.change(query, args...)
	return err
}

// change is exec, and returns how many rows changed.
func (c conn) change(query string, args ...any) (int64, error) {
	result, err := c.db.ExecContext(c.ctx, query, encodeAll(args)...)
	if err != nil {
		return 0, c.dialect.explain(err)
	}
	return result.RowsAffected()
}

// changeOne is exec for a statement that must find its row, which is called what.
func (c conn) changeOne(what, query string, args ...any) error {
	n, err := c.change(query, args...)
	if err == nil && n == 0 {
		return notFound(what)
	}
	return err
}

// insertAll inserts rows into "table (columns)", as one statement where that
// is faster. Each column must have one type, and no nil.
func (c conn) insertAll(into, onConflict string, rows []row) error {
	if len(rows) == 0 {
		return nil
	}
	return c.dialect.insertAll(c, into, onConflict, rows)
}

// updateAll is like insertAll for "UPDATE table SET set WHERE where", in which
// $1, $2 ... are a row's values. No two rows may update the same one.
func (c conn) updateAll(table, set, where string, rows []row) error {
	if len(rows) == 0 {
		return nil
	}
	return c.dialect.updateAll(c, table, set, where, rows)
}

// each scans every row of a query into dest and calls fn, which must not query.
func (c conn) each(dest row, fn func() error, query string, args ...any) error {
	rows, err := c.db.QueryContext(c.ctx, query, encodeAll(args)...)
	if err != nil {
		return c.dialect.explain(err)
	}
	defer rows.Close()
	dest = decoders(dest)
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := fn(); err != nil {
			return err
		}
	}
	return c.dialect.explain(rows.Err())
}

// list returns a query's rows. Fields says where in a T each column goes.
func list[T any](c conn, fields func(*T) row, query string, args ...any) ([]T, error) {
	var all []T
	var next, zero T
	err := c.each(fields(&next), func() error {
		if len(all) == cap(all) {
			all = slices.Grow(all, 2*len(all)) // append's own small steps would copy a long list five times
		}
		all, next = append(all, next), zero
		return nil
	}, query, args...)
	return all, err
}

// column returns the values of a query that has one column.
func column[T any](c conn, query string, args ...any) ([]T, error) {
	return list(c, func(v *T) row { return row{v} }, query, args...)
}

// A single is a query for one row.
type single struct {
	conn  conn
	query string
	args  row
}

func (c conn) get(query string, args ...any) single { return single{c, query, args} }

// scan reads the row, or fails with [fault.NotFound].
func (s single) scan(dest ...any) error { return s.find("row", dest...) }

// find is scan with a name for what is missing.
func (s single) find(what string, dest ...any) error {
	found := false
	err := s.conn.each(dest, func() error { found = true; return nil }, s.query, s.args...)
	if err == nil && !found {
		return notFound(what)
	}
	return err
}

func notFound(what string) error { return fault.NotFound.Errorf("no such %s", what) }

// orTaken words a broken UNIQUE constraint for the user.
func orTaken(err error, format string, args ...any) error {
	if errors.Is(err, fault.Conflict) {
		return fault.Conflict.Errorf(format, args...)
	}
	return err
}

// A clause builds a condition and its arguments.
type clause struct {
	terms []string
	args  row
}

// and adds a term, in which each ? stands for the next of args.
func (w *clause) and(term string, args ...any) *clause {
	for _, arg := range args {
		term = strings.Replace(term, "?", w.bind(arg), 1)
	}
	w.terms = append(w.terms, term)
	return w
}

// bind adds an argument and returns its placeholder.
func (w *clause) bind(arg any) string {
	w.args = append(w.args, arg)
	return "$" + strconv.Itoa(len(w.args))
}

func (w *clause) String() string { return strings.Join(w.terms, " AND ") }

// pluck returns one field of each element.
func pluck[T, F any](all []T, field func(T) F) []F {
	fields := make([]F, len(all))
	for i, v := range all {
		fields[i] = field(v)
	}
	return fields
}
