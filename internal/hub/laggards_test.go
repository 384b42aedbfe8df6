package hub

import (
	"testing"
	"time"
)

func TestLaggardsShareAPartOfTheWorkers(t *testing.T) {
	var l laggards
	var running []func()
	for id := range int64(deliveriesAtOnce) {
		l.note(id, 10*time.Second)
		if done, ok := l.admit(id); ok {
			running = append(running, done)
		}
	}
	admits := func(id int64) bool { _, ok := l.admit(id); return ok }
	if len(running) != laggardsAtOnce || !admits(deliveriesAtOnce) {
		t.Fatalf("%d laggards were admitted, or a newcomer was not", len(running))
	}
	if l.note(1000, time.Second); !admits(1000) {
		t.Error("one that has recovered still waits")
	}
	if running[0](); !admits(1001) || admits(1002) {
		t.Error("a place that was freed did not go to exactly one laggard")
	}
}
