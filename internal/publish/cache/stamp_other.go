//go:build !unix

package cache

import "time"

// Stamp returns no key, as a build can set all of a file's times here.
func Stamp(string, time.Time) (key uint64, ok bool) { return 0, false }
