//go:build unix

package cache

import (
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// settling is the coarsest step of a file system's clock. A file that is
// younger could change again and keep its times.
const settling = 2 * time.Second

// Stamp returns a key that stays the same only while a file does, if there is
// one. It goes by the time of the last change of status, which unlike the mtime
// no build can set.
func Stamp(file string, now time.Time) (key uint64, ok bool) {
	var stat unix.Stat_t
	if unix.Stat(file, &stat) != nil || now.Sub(time.Unix(stat.Ctim.Unix())) < settling {
		return 0, false
	}
	facts := append(make([]byte, 0, 256), file...)
	for _, fact := range [...]int64{stat.Ctim.Nano(), stat.Mtim.Nano(), stat.Size, int64(stat.Ino)} {
		facts = binary.AppendVarint(facts, fact)
	}
	return xxhash.Sum64(facts), true
}
