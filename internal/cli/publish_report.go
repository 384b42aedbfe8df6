package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/publish"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// listedAtMost is how many warnings, or changes of one kind, are shown without --verbose.
const listedAtMost = 20

// A publishWatch shows how a run goes, and then what it did.
type publishWatch struct {
	con                 *console
	verbose, isTerminal bool

	mu       sync.Mutex
	omitted  map[survey.Reason]map[string]bool
	warnings int
	// unit and done are the step in hand, and next is when to show it.
	unit    string
	done    int
	next    time.Time
	showing bool
}

func newPublishWatch(con *console, verbose bool) *publishWatch {
	return &publishWatch{
		con: con, verbose: verbose, isTerminal: isTerminal(con.err),
		omitted: map[survey.Reason]map[string]bool{}, next: time.Now().Add(time.Second),
	}
}

func (w *publishWatch) Warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.warnings++; w.verbose || w.warnings <= listedAtMost {
		w.erase()
		w.con.warn(message)
	}
}

func (w *publishWatch) LeftOut(address string, why survey.Reason) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.omitted[why] == nil {
		w.omitted[why] = map[string]bool{}
	}
	w.omitted[why][address] = true
}

// Progress rewrites one line on a terminal, and now and then adds one to a log.
func (w *publishWatch) Progress(unit string, n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if unit != w.unit {
		w.unit, w.done = unit, 0
	}
	w.done += n
	switch now := time.Now(); {
	case now.Before(w.next):
	case w.isTerminal:
		w.erase()
		_, _ = fmt.Fprint(w.con.err, w.done, " ", unit)
		w.next, w.showing = now.Add(100*time.Millisecond), true
	default:
		w.con.warn(fmt.Sprint(w.done, " ", unit))
		w.next = now.Add(5 * time.Second)
	}
}

func (w *publishWatch) erase() {
	if w.showing {
		_, _ = io.WriteString(w.con.err, "\r\x1b[K")
		w.showing = false
	}
}

func (w *publishWatch) stop() {
	if w.erase(); !w.verbose && w.warnings > listedAtMost {
		w.con.warn(fmt.Sprintf("%d more warnings: see them with --verbose", w.warnings-listedAtMost))
	}
}

// leftOut returns a line for each reason, or with --verbose for each address.
func (w *publishWatch) leftOut() string {
	var out strings.Builder
	for _, why := range slices.Sorted(maps.Keys(w.omitted)) {
		addresses := slices.Sorted(maps.Keys(w.omitted[why]))
		if !w.verbose && len(addresses) > 1 {
			addresses = []string{fmt.Sprintf("%s and %d more", addresses[0], len(addresses)-1)}
		}
		for _, address := range addresses {
			fmt.Fprintf(&out, "left out  %s (%s)\n", address, why)
		}
	}
	return out.String()
}

func (w *publishWatch) print(job publish.Job, r *publish.Report) error {
	var out strings.Builder
	list := func(label string, values []string) {
		shown := values
		if !w.verbose && !job.DryRun {
			shown = values[:min(len(values), listedAtMost)]
		}
		for _, value := range shown {
			fmt.Fprintf(&out, "%-9s %s\n", label, value)
		}
		if more := len(values) - len(shown); more > 0 {
			fmt.Fprintf(&out, "%-9s and %d more\n", label, more)
		}
	}
	list("added", r.Added)
	list("changed", r.Changed)
	list("removed", r.Removed)
	out.WriteString(w.leftOut())
	ending := ""
	if job.DryRun {
		ending = "; a dry run writes nothing"
	} else {
		list("wrote", r.Written)
		list("deleted", r.Deleted)
	}
	if len(r.Written) == 0 {
		ending = cmp.Or(ending, "; every file is up to date")
	}
	fmt.Fprintf(&out, "%s: %d added, %d changed, %d removed%s.\n",
		publish.Count(r.Pages, "address", "addresses"), len(r.Added), len(r.Changed), len(r.Removed), ending)

	snippets := job.Snippets(r.State)
	fmt.Fprintf(&out, "\nIn robots.txt:\n%s\n", snippets.Robots)
	if snippets.Links != "" {
		fmt.Fprintf(&out, "\nIn each page's <head>:\n%s\n\nA feed button:\n%s\n", snippets.Links, snippets.Button)
	}
	_, err := io.WriteString(w.con.out, printableLines(out.String(), ""))
	return err
}
