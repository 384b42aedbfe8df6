package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// relaxCollector is for a command that streams. Its heap is so small that the
// garbage collector would take a fifth of the time.
func relaxCollector() { paceCollector(24<<20, 100) }

// tightenCollector is for the server. What makes its heap large is bytes on their
// way to a commit, which cost little to mark and need not have their size again as room.
func tightenCollector(commitSize int) { paceCollector(14<<20+uint64(commitSize), 50) }

// paceCollector lets the heap grow by room between collections, within 300
// percent of what is live and the least percent given. GOGC overrules it.
func paceCollector(room, least uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), least), 300)))
	runtime.AddCleanup(new(*byte), func(room uint64) { paceCollector(room, least) }, room) // after the next collection
}
