// Package cli turns the command line into calls on the other packages. Each
// command has a file, and a struct with its flags and a Run method.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/alecthomas/kong"
)

type commands struct {
	Parse    parseCmd    `cmd:"" help:"Print documents of any format as JSON."`
	Convert  convertCmd  `cmd:"" help:"Write a document in another format."`
	Validate validateCmd `cmd:"" help:"Check documents, or all that a site publishes, and say how to mend them."`
	Discover discoverCmd `cmd:"" help:"Find the feeds, sitemaps and catalogues of a site."`
	Publish  publishCmd  `cmd:"" help:"Write the sitemaps, feeds and catalogue of a site."`
	Announce announceCmd `cmd:"" help:"Tell hubs, clouds and search engines what changed."`
	Scrape   scrapeCmd   `cmd:"" help:"Make a feed of the list of items on a page."`
	Serve    serveCmd    `cmd:"" help:"Harvest sources, and serve a reader and its APIs."`
	Search   searchCmd   `cmd:"" help:"Search the entries that have been harvested."`
	Import   importCmd   `cmd:"" help:"Move in from a list of feeds, a file of marks or a running Miniflux."`
	User     userCmd     `cmd:"" help:"Manage the accounts of a server."`
	Backup   backupCmd   `cmd:"" help:"Copy all the data of a server to a file, while it runs."`
	Restore  restoreCmd  `cmd:"" help:"Load a backup into an empty SQLite or PostgreSQL store."`

	Completion completionCmd `cmd:"" help:"Print the script that completes commands in a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Version    versionFlag   `help:"Print the version."`
}

// The exit statuses.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// errReported fails a command that has already said what went wrong.
var errReported = errors.New("failure already reported")

// A usageError is a wrong call that the flags' grammar cannot catch.
type usageError struct{ error }

// A console is a command's standard streams: results go to out, messages and
// progress to err.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// warn prints one message, which may quote a document.
func (c *console) warn(message string) {
	_, _ = fmt.Fprintln(c.err, "sheaf:", printableLines(message, "  ")) // a failure here has nowhere to be reported
}

// printableLines is [printable] for each line of a text. It indents all but the first.
func printableLines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	return strings.Join(lines, "\n"+indent)
}

// printable keeps a document's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// untilSignal gives its context to a Run method that asks for one: the first
// signal cancels it, and the second ends the process. Other commands, which may
// be waiting on standard input, end at the first.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// grammarFor returns commands, or for a call of a document command just that one:
// building the flags of all of them takes longer than reading a small document.
func grammarFor(args []string) any {
	if len(args) > 0 && slices.Contains([]string{"parse", "convert", "validate", "discover", "scrape"}, args[0]) {
		all := reflect.TypeFor[commands]()
		command, _ := all.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, args[0]) })
		version, _ := all.FieldByName("Version")
		return reflect.New(reflect.StructOf([]reflect.StructField{command, version})).Interface()
	}
	return &commands{}
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	con := &console{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	args := os.Args[1:]
	parser := kong.Must(grammarFor(args),
		kong.Name("sheaf"),
		kong.Description("Read, write, validate, publish and harvest feeds and sitemaps."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindSingletonProvider(untilSignal),
		kong.Bind(con),
	)
	if len(args) == 0 { // a wrong call, to which the help is the best answer
		parser.Stdout, parser.Exit, args = con.err, func(int) { os.Exit(exitUsage) }, []string{"help"}
	}
	switch args[0] {
	case "help":
		args = slices.Concat(args[1:], []string{"--help"})
	case "search":
		keepExclusions(args)
	}
	call, err := parser.Parse(args)
	if err != nil {
		err = usageError{err}
	} else {
		err = call.Run()
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errReported):
		return exitFailed
	case errors.As(err, new(usageError)):
		con.warn(fmt.Sprintf(`%v (see "%s --help")`, err, commandIn(parser.Model.Node, args).FullPath()))
		return exitUsage
	default:
		con.warn(err.Error())
		return exitFailed
	}
}
