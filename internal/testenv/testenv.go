// Package testenv finds what some tests need beyond Go. Where that is missing
// the test is skipped with a message, except in CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips the test for want of what, or fails it in CI.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI must provide %s", what)
	}
	tb.Skipf("needs %s", what)
}

// Root returns the checkout's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns a path in the folder "shared" beside the checkout, which
// holds real feeds and conformance suites that are not ours to ship.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	full := filepath.Join(Root(), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Missing(tb, "../shared/"+path)
	}
	return full
}

// Program returns the path of the first of the programs that is installed.
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, names[0])
	return ""
}
