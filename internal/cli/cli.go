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
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/alecthomas/kong"
)

// commands returns the grammar for a call. That is only the command called, since
// building the flags of all takes longer than reading a small document.
func commands(args []string) []kong.Option {
	var all, only []kong.Option
	add := func(name string, flags any, help string) {
		if all = append(all, kong.DynamicCommand(name, help, "", flags)); len(args) > 0 && args[0] == name {
			only = all[len(all)-1:]
		}
	}
	add("parse", new(parseCmd), "Print documents of any format as JSON.")
	add("convert", new(convertCmd), "Write a document in another format.")
	add("validate", new(validateCmd), "Check documents, or all that a site publishes, and say how to mend them.")
	add("discover", new(discoverCmd), "Find the feeds, sitemaps and catalogues of a site.")
	add("publish", new(publishCmd), "Write the sitemaps, feeds and catalogue of a site.")
	add("announce", new(announceCmd), "Tell hubs, clouds and search engines what changed.")
	add("scrape", new(scrapeCmd), "Make a feed of the list of items on a page.")
	add("serve", new(serveCmd), "Harvest sources, and serve a reader and its APIs.")
	add("search", new(searchCmd), "Search the entries that have been harvested.")
	add("import", new(importCmd), "Move in from a list of feeds, a file of marks or a running Miniflux.")
	add("user", new(userCmd), "Manage the accounts of a server.")
	add("backup", new(backupCmd), "Copy all the data of a server to a file, while it runs.")
	add("restore", new(restoreCmd), "Load a backup into an empty SQLite or PostgreSQL store.")
	add("completion", new(completionCmd), "Print the script that completes commands in a shell.")
	if only != nil {
		return only
	}
	return append(all, kong.DynamicCommand("complete", "", "", new(completeCmd), "hidden"))
}

type globalFlags struct {
	Version versionFlag `help:"Print the version."`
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

// dropEmptySettings makes SHEAF_LISTEN= mean the default, as in a file of
// settings that is left half filled. To kong it would be every interface.
func dropEmptySettings() {
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); value == "" && strings.HasPrefix(name, "SHEAF_") {
			_ = os.Unsetenv(name) // which fails only for a malformed name
		}
	}
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	con := &console{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	args := os.Args[1:]
	dropEmptySettings()
	parser := kong.Must(new(globalFlags), append(commands(args),
		kong.Name("sheaf"),
		kong.Description("Read, write, validate, publish and harvest feeds and sitemaps."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindSingletonProvider(untilSignal),
		kong.Bind(con),
	)...)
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
