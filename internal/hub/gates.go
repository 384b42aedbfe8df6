package hub

import (
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// gates let one job at a time work on each id. The zero value is ready.
type gates struct{ held sync.Map }

// enter gives up after a moment, since a job that waits holds a worker.
func (g *gates) enter(id int64) (leave func(), ok bool) {
	mine, impatient := make(chan struct{}), time.After(fetch.CallbackPatience)
	for {
		other, taken := g.held.LoadOrStore(id, mine)
		if !taken {
			return func() { g.held.Delete(id); close(mine) }, true
		}
		select {
		case <-other.(chan struct{}):
		case <-impatient:
			return nil, false
		}
	}
}
