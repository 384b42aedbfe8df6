// Package version says which Sheaf this is, from what the Go toolchain stamps
// into every build.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// A Build names the sources of the running program. Commit and Date are empty
// unless it was built in a checkout.
type Build struct{ Version, Commit, Date string }

// Current returns the running program's build.
func Current() Build {
	var b Build
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = strings.Trim(strings.TrimPrefix(info.Main.Version, "v"), "()")
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				b.Commit = setting.Value
			case "vcs.time":
				b.Date = setting.Value
			}
		}
	}
	b.Version = cmp.Or(b.Version, "devel")
	return b
}
