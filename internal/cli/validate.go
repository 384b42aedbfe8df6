package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/audit"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

type validateCmd struct {
	readFlags
	JSON   bool     `help:"Print one JSON object a document."`
	Site   bool     `help:"Take each argument as a site: validate all that it publishes, and check that it agrees."`
	Strict bool     `help:"Fail on warnings too."`
	Docs   []string `arg:"" name:"doc" help:"A file, a URL, or - for standard input."`
}

func (c *validateCmd) Run(con *console) error {
	if c.Site && (c.Base != "" || c.Charset != "") {
		return usageError{errors.New("--base and --charset are for single documents, not for --site")}
	}
	relaxCollector()
	docs, out := newOpener(con), bufio.NewWriter(con.out)
	auditor := &audit.Auditor{Client: docs.client, Base: c.Base, Charset: c.Charset}
	if !c.JSON {
		auditor.Repeats, auditor.Quote = 1, true
	}
	var failure error
	for _, arg := range c.Docs {
		for result := range c.results(context.Background(), auditor, docs, arg) {
			if !result.Valid() || c.Strict && len(result.Findings) > 0 {
				failure = errReported
			}
			if c.JSON {
				printVerdictJSON(out, result, isTerminal(con.out))
			} else {
				printVerdict(out, result)
			}
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
	return failure
}

func (c *validateCmd) results(ctx context.Context, auditor *audit.Auditor, docs *opener, arg string) iter.Seq[*audit.Result] {
	if c.Site {
		return auditor.Site(ctx, fetch.Complete(arg))
	}
	return func(yield func(*audit.Result) bool) {
		if fetch.IsURL(arg) {
			yield(auditor.URL(ctx, arg))
			return
		}
		doc, err := docs.open(ctx, arg)
		if err != nil {
			yield(audit.Failed(arg, err))
			return
		}
		defer doc.Close()
		yield(auditor.Stream(arg, doc.ReadCloser))
	}
}

func printVerdictJSON(out io.Writer, result *audit.Result, indent bool) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	_ = encoder.Encode(struct { // only writing can fail, and the caller's Flush tells of that
		File     string         `json:"file"`
		Format   feed.Format    `json:"format"`
		Valid    bool           `json:"valid"`
		Findings []feed.Finding `json:"findings"`
	}{result.Name, result.Format, result.Valid(), append([]feed.Finding{}, result.Findings...)})
}

// printVerdict prints findings as a compiler does, so that editors can go to them.
func printVerdict(out io.Writer, result *audit.Result) {
	name := printable(fetch.Redact(result.Name))
	for i, f := range result.Findings {
		where := name
		if f.Line > 0 {
			where = fmt.Sprintf("%s:%d:%d", name, f.Line, f.Column)
		}
		fmt.Fprintf(out, "%s: %s: %s [%s]\n", where, f.Severity, printable(f.Message), f.Code)
		if e, ok := result.Excerpts[i]; ok && e != (audit.Excerpt{}) {
			before := strings.TrimLeft(printable(e.Before), " ")
			fmt.Fprintf(out, "    %s%s\n    %*s^\n", before, printable(e.From), columns(before), "")
		}
		fmt.Fprintf(out, "    hint: %s\n", printable(f.Hint))
		if f.More > 0 {
			fmt.Fprintf(out, "    and %d more like this\n", f.More)
		}
	}
	verdict := []string{"valid"}
	if !result.Valid() {
		verdict[0] = "invalid"
	}
	if result.Format != "" {
		verdict[0] += " " + string(result.Format)
	}
	for _, severity := range [...]feed.Severity{feed.Error, feed.Warning} {
		if n := result.Count(severity); n == 1 {
			verdict = append(verdict, "1 "+string(severity))
		} else if n > 1 {
			verdict = append(verdict, fmt.Sprintf("%d %ss", n, severity))
		}
	}
	fmt.Fprintf(out, "%s: %s\n", name, strings.Join(verdict, ", "))
}

// columns returns how wide text is on a terminal.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
