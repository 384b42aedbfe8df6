package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"
)

// encode turns an argument into what both databases store. Beyond the types of
// database/sql it takes []int64, []string and [][]byte, for "= ANY($1)".
func encode(arg any) any {
	switch v := arg.(type) {
	case int:
		return int64(v)
	case time.Time:
		return millis(v)
	case string:
		// PostgreSQL's text holds neither NUL nor invalid UTF-8.
		if strings.IndexByte(v, 0) >= 0 || !utf8.ValidString(v) {
			return strings.ToValidUTF8(strings.ReplaceAll(v, "\x00", ""), "\uFFFD")
		}
	}
	return arg
}

// driverValue is encode for an argument that does not pass through database/sql.
func driverValue(arg any) (driver.Value, error) {
	return driver.DefaultParameterConverter.ConvertValue(encode(arg))
}

func encodeAll(args row) row { return pluck(args, encode) }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// decoders adapts destinations: a time is read from milliseconds, and NULL
// leaves a number or a time zero.
func decoders(dest row) row {
	return pluck(dest, func(d any) any {
		switch d := d.(type) {
		case *time.Time:
			return (*timeColumn)(d)
		case *int:
			return intColumn[int]{d}
		case *int64:
			return intColumn[int64]{d}
		}
		return d
	})
}

type intColumn[T int | int64] struct{ to *T }

func (c intColumn[T]) Scan(src any) error {
	n, ok := src.(int64)
	if !ok && src != nil {
		return fmt.Errorf("%T is not an integer; a sum needs CAST(... AS BIGINT)", src)
	}
	*c.to = T(n)
	return nil
}

type timeColumn time.Time

func (c *timeColumn) Scan(src any) error {
	var ms int64
	err := intColumn[int64]{&ms}.Scan(src)
	*c = timeColumn{}
	if ms != 0 {
		*c = timeColumn(time.UnixMilli(ms).UTC())
	}
	return err
}

// A jsonColumn is text that holds a T, and is empty for a zero one.
type jsonColumn[T any] struct{ value *T }

// asJSON makes a field an argument or a destination.
func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	if reflect.ValueOf(c.value).Elem().IsZero() {
		return "", nil
	}
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c jsonColumn[T]) Scan(src any) error {
	*c.value = *new(T)
	if text, _ := src.(string); text != "" {
		return json.Unmarshal([]byte(text), c.value)
	}
	return nil
}

// A linesColumn is text that holds a string a line.
type linesColumn []string

func (c *linesColumn) Scan(src any) error {
	*c = nil
	if text, _ := src.(string); text != "" {
		*c = strings.Split(text, "\n")
	}
	return nil
}
