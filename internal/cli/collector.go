package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// relaxCollector is for a command that streams. Its heap is so small that the
// garbage collector would take a fifth of the time, so that runs less often until
// the heap grows, as it does for a catalogue.
func relaxCollector() {
	if os.Getenv("GOGC") == "" {
		restoreCollectorAt(8<<20, debug.SetGCPercent(300))
	}
}

// restoreCollectorAt looks at the live heap after each collection.
func restoreCollectorAt(size uint64, percent int) {
	runtime.AddCleanup(new(*byte), func(live []metrics.Sample) {
		if metrics.Read(live); live[0].Value.Uint64() < size {
			restoreCollectorAt(size, percent)
		} else {
			debug.SetGCPercent(percent)
		}
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
