// Package rig builds, starts and measures servers that speak the Miniflux REST
// API. It needs Linux, whose /proc gives their CPU time and memory.
package rig

import (
	"fmt"
	"log"
	"os"
)

// A failure is a wrong answer, or a fault of the set-up. Either ends the run.
type failure string

// Check ends the run unless ok. Only the goroutine of [Main] may call it.
func Check(ok bool, format string, args ...any) {
	if !ok {
		panic(failure(fmt.Sprintf(format, args...)))
	}
}

// Must ends the run after an error.
func Must(err error) { Check(err == nil, "%v", err) }

// Main calls run with a scratch folder. After a failed [Check], run's deferred
// calls stop its servers, and the program exits with 1.
func Main(run func(scratch string)) {
	log.SetFlags(log.Ltime)
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			log.Fatal("FAILED: ", p)
		default:
			panic(p)
		}
	}()
	scratch, err := os.MkdirTemp("", "sheaf-bench-")
	Must(err)
	defer os.RemoveAll(scratch)
	run(scratch)
}

// Verdict says whether a ratio reaches its goal.
func Verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
