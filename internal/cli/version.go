package cli

import (
	"fmt"
	"runtime"

	"github.com/alecthomas/kong"

	"github.com/sheaf-feeds/sheaf/internal/version"
)

// A versionFlag is like kong's own, but looks the version up only when asked.
type versionFlag bool

// BeforeReset is called by the flag parser, before it misses a command.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	_, err := fmt.Fprintf(parser.Stdout, "sheaf %s (%s, %s/%s)\n", version.Current().Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if err == nil {
		parser.Exit(exitOK)
	}
	return err
}
