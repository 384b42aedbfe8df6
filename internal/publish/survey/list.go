package survey

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// An Address is one page that the webmaster names.
type Address struct {
	Ref string
	Stated
}

var _ Input = Address{}

func (a Address) read(_ context.Context, s *Survey) error {
	if s.sight(a.Ref, a.Stated) == nil {
		s.Warn(fmt.Sprintf("%s is not under %s", a.Ref, s.Base))
	}
	return nil
}

// A List is a text file with an address on each line, followed by any fields
// as "lastmod=2025-03-31". It may also be a table that a spreadsheet saved.
type List struct {
	// Glob names the files, and Charset their character set if not UTF-8.
	Glob, Charset string
	// Columns name the tab-separated fields of a list that has no header.
	Columns []string
}

// A row is a line of a list that is neither blank nor a comment.
type row struct {
	number int
	text   string
}

func (l List) read(ctx context.Context, s *Survey) error {
	return eachFile(l.Glob, func(file string) error {
		if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, strings.ToLower(filepath.Ext(file))) {
			return errors.New(file + ": a workbook cannot be read: save it as CSV")
		}
		r := &listReader{Survey: s, List: l, file: file}
		if err := s.eachLine(ctx, file, l.Charset, r.add); err != nil {
			return err
		}
		if err := r.flush(); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if r.rows > 0 && r.addresses == 0 {
			return errors.New(file + ": no line holds an address, such as " + string(s.Base) + "about.html")
		}
		return nil
	})
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// A listReader reads one file in batches of rows, the first of which shows its layout.
type listReader struct {
	*Survey
	List
	file            string
	table           table
	batch           []row
	rows, addresses int
}

func (r *listReader) add(number int, line []byte) error {
	// Tabs stay, as they hold the places of empty cells.
	text := strings.TrimFunc(string(line), func(r rune) bool { return r != '\t' && isBlank(r) })
	if bare := strings.Trim(text, "\",;|\t "); bare != "" && bare[0] != '#' {
		r.batch = append(r.batch, row{number, text})
	}
	if len(r.batch) < 1000 {
		return nil
	}
	return r.flush()
}

func (r *listReader) flush() error {
	rows := r.batch
	switch r.batch = r.batch[:0]; {
	case r.Columns != nil:
		r.table = table{'\t', r.Columns}
	case r.table.separator == 0:
		r.table, rows = r.findTable(rows)
	}
	for _, line := range rows {
		warn := func(err error) { r.Warn(fmt.Sprintf("%s:%d: %v", r.file, line.number, err)) }
		ref, stated := r.readRow(r.table, line.text, warn)
		switch r.rows++; {
		case ref == "":
			warn(fmt.Errorf("%.60q holds no address", line.text))
			continue
		case strings.ContainsRune(ref, unicode.ReplacementChar):
			return fmt.Errorf("line %d: the address is not in %s: save the file as UTF-8, or name its character set, such as --charset windows-1252",
				line.number, cmp.Or(r.Charset, "UTF-8"))
		case r.sight(ref, stated) == nil:
			warn(fmt.Errorf("%s is not under %s", ref, r.Base))
		}
		r.addresses++
	}
	return nil
}

// A table is how a list's lines divide into cells.
type table struct {
	separator rune
	// columns are the fields' names, "" for a column of no use. Without a
	// header it is nil, and each cell is known by its looks.
	columns []string
}

// findTable returns a list's layout, and the rows after its header. Commas and
// semicolons are legal in addresses, so they separate only where a header, or
// every row, says so.
func (s *Survey) findTable(rows []row) (table, []row) {
	const separators = "\t,;|"
	holdsAddress := func(r row) bool { return strings.Contains(r.text, "://") }
	for i, r := range rows[:min(len(rows), 20)] {
		if holdsAddress(r) {
			break
		}
		for _, separator := range separators {
			columns := cells(r.text, separator)
			for j := range columns {
				columns[j] = fieldNamed(columns[j])
			}
			if slices.Contains(columns, "loc") {
				return table{separator, columns}, rows[i+1:]
			}
		}
	}
	for _, separator := range separators[1:] {
		if slices.ContainsFunc(rows, holdsAddress) && !slices.ContainsFunc(rows, func(r row) bool {
			return holdsAddress(r) && !s.divides(r.text, separator)
		}) {
			return table{separator: separator}, rows
		}
	}
	return table{separator: '\t'}, rows
}

// divides reports whether a separator parts a line into an address and fields.
func (s *Survey) divides(line string, separator rune) bool {
	parts := cells(line, separator)
	others := slices.DeleteFunc(slices.Clone(parts), func(cell string) bool { return cell == "" || fieldByLooks(cell) != "" })
	return len(parts) > 1 && len(others) == 1 && s.reference(others[0]) != ""
}

func cells(line string, separator rune) []string {
	parts := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
		if quoted, err := r.Read(); err == nil {
			parts = quoted
		}
	}
	for i := range parts {
		parts[i] = strings.TrimFunc(parts[i], isBlank)
	}
	return parts
}

// fieldNamed returns the field that a header's cell or a key names, or "".
func fieldNamed(name string) string {
	switch strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), "")) {
	case "loc", "location", "url", "urls", "address", "link", "href", "pageurl", "path":
		return "loc"
	case "lastmod", "lastmodified", "modified", "updated", "lastupdated", "date":
		return "lastmod"
	case "changefreq", "changefrequency", "frequency":
		return "changefreq"
	case "priority":
		return "priority"
	}
	return ""
}

// fieldByLooks returns the field that a cell with no name can only be, or "".
func fieldByLooks(cell string) string {
	if name, _, ok := strings.Cut(cell, "="); ok {
		if strings.ContainsAny(name, "/?") {
			return ""
		}
		return fieldNamed(name)
	}
	var probe Stated
	switch _, err := date.Parse(cell); {
	case probe.Set("changefreq", cell) == nil:
		return "changefreq"
	case probe.Set("priority", cell) == nil:
		return "priority"
	case len(cell) >= len("1/2/25") && cell[0] != '/' && !uri.IsWeb(cell) && (err == nil || errors.Is(err, date.ErrAmbiguous)):
		return "lastmod"
	}
	return ""
}

// readRow returns a line's address, or "", and its fields.
func (s *Survey) readRow(t table, line string, warn func(error)) (ref string, stated Stated) {
	set := func(name, value string) {
		if err := stated.Set(name, value); err != nil {
			warn(err)
		}
	}
	for i, cell := range cells(line, t.separator) {
		column := ""
		if i < len(t.columns) {
			column = t.columns[i]
		}
		switch {
		case cell == "":
		case column == "loc":
			if cell = cutFields(cell, set); strings.ContainsAny(cell, "./") { // unlike "Total"
				ref = cmp.Or(s.reference(cell), cell)
			}
		case column != "":
			set(column, cell)
		case t.columns != nil:
		case ref == "" && s.reference(cell) != "":
			ref = s.reference(cutFields(cell, set))
		case ref == "":
		case strings.Contains(cell, "="):
			cutFields(" "+cell, set)
		default:
			set(cmp.Or(fieldByLooks(cell), "the value"), cell)
		}
	}
	return ref, stated
}

// cutFields reads the fields that follow an address and a space, named or not,
// and returns the address. Other words belong to it: file names have spaces.
func cutFields(cell string, set func(name, value string)) string {
	cell, _, _ = strings.Cut(cell, " #")
	words := strings.Fields(strings.ReplaceAll(cell, " = ", "="))
	isNamed := func(word string) bool {
		name, _, ok := strings.Cut(word, "=")
		return ok && !strings.ContainsAny(name, "/?&")
	}
	end := slices.IndexFunc(words, isNamed)
	if end < 0 {
		end = len(words)
	}
	for rest := words[end:]; len(rest) > 0; {
		n := 1 + slices.IndexFunc(rest[1:], isNamed)
		if n == 0 {
			n = len(rest)
		}
		name, value, _ := strings.Cut(strings.Join(rest[:n], " "), "=")
		set(cmp.Or(fieldNamed(name), name), strings.Trim(value, `"',;`))
		rest = rest[n:]
	}
	for ; end > 1 && fieldByLooks(words[end-1]) != ""; end-- {
		set(fieldByLooks(words[end-1]), words[end-1])
	}
	return strings.Join(words[:end], " ")
}

// reference returns a cell as a reference if it is a whole address, one
// without its scheme, or a path from the root, and else "".
func (s *Survey) reference(cell string) string {
	switch {
	case uri.IsWeb(cell), strings.HasPrefix(cell, "/"):
		return cell
	case strings.HasPrefix(strings.ToLower(cell)+"/", s.Base.Host()+"/"):
		return "//" + cell
	}
	return ""
}
