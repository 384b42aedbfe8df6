package queue

import (
	"context"
	"database/sql"
	"fmt"
	"sync"

	"github.com/riverqueue/river/riverdriver"
)

// A driver is River's, with a bell in place of the database's notifications.
// On SQLite those are a table that the writer reads twenty times a second, and
// on PostgreSQL they need a connection of their own. On both, River drops one
// that comes soon after another, and that job then waits for a poll.
type driver struct {
	riverdriver.Driver[*sql.Tx]
	bell *bell
}

func (driver) SupportsListenNotify() bool { return false }
func (driver) SupportsListener() bool     { return true }

func (d driver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener { return d.bell }

// A bell tells this process's workers which kinds of job it has added.
type bell struct {
	rung chan struct{}

	mu    sync.Mutex
	kinds map[string]bool
}

func newBell() *bell { return &bell{rung: make(chan struct{}, 1), kinds: map[string]bool{}} }

func (b *bell) ring(kind string) {
	b.mu.Lock()
	b.kinds[kind] = true
	b.mu.Unlock()
	select {
	case b.rung <- struct{}{}:
	default:
	}
}

func (b *bell) take() (kind string, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for kind := range b.kinds {
		delete(b.kinds, kind)
		return kind, true
	}
	return "", false
}

// WaitForNotification returns the notification that River itself sends on an insert.
func (b *bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for {
		if kind, ok := b.take(); ok {
			return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, kind)}, nil
		}
		select {
		case <-b.rung:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// A bell has no connection to look after.

func (*bell) Connect(context.Context) error          { return nil }
func (*bell) Close(context.Context) error            { return nil }
func (*bell) Ping(context.Context) error             { return nil }
func (*bell) Listen(context.Context, string) error   { return nil }
func (*bell) Unlisten(context.Context, string) error { return nil }
func (*bell) Schema() string                         { return "" }
func (*bell) SetAfterConnectExec(string)             {}
