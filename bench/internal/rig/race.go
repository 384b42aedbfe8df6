package rig

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// Race returns the median CPU seconds of one call of each function, the garbage
// collector's included. The two take turns, so that a change in the machine's
// pace touches both.
func Race(rounds int, atLeast time.Duration, ours, theirs func()) (float64, float64) {
	var a, b Times
	for range rounds {
		a, b = append(a, secondsPerCall(ours, atLeast)), append(b, secondsPerCall(theirs, atLeast))
	}
	return a.Percentile(50), b.Percentile(50)
}

func secondsPerCall(call func(), atLeast time.Duration) float64 {
	runtime.GC() // neither pays for the other's garbage
	start, calls := cpuTime(), 0
	for batch := 1; cpuTime()-start < atLeast; batch += batch/4 + 1 {
		for range batch {
			call()
		}
		calls += batch
	}
	return (cpuTime() - start).Seconds() / float64(calls)
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	Must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// Run returns a command's CPU seconds and peak memory in bytes. Its output is discarded.
func Run(command []string, args ...string) (seconds float64, peak int64) {
	cmd := exec.Command(command[0], slices.Concat(command[1:], args)...)
	cmd.Stderr = os.Stderr
	Must(cmd.Run())
	state := cmd.ProcessState
	return (state.UserTime() + state.SystemTime()).Seconds(), state.SysUsage().(*syscall.Rusage).Maxrss << 10
}
