package hub

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// An editor turns the changes of portals into editions of their topics.
type editor struct {
	*Hub
	render  Render
	folders gates
	// checked holds, by folder, the last state in which every topic was rendered.
	// A harvest commits many times, and most of its jobs find that done.
	checked sync.Map
}

func (e *editor) revise(ctx context.Context, change store.PortalChange) error {
	leave, ok := e.folders.enter(change.Folder)
	if !ok {
		return queue.Later(2 * time.Second)
	}
	defer leave()
	// The last round finds nothing to issue, even if the portal changed back, and another node saw only that.
	for {
		issued, err := e.reviseTopics(ctx, change.Folder)
		if !errors.Is(err, store.ErrOvertaken) && (err != nil || !issued) {
			return queue.UnlessGone(err)
		}
	}
}

// reviseTopics reads the topics before the portal, so that another node's newer
// edition is never replaced by an older document.
func (e *editor) reviseTopics(ctx context.Context, folder int64) (issued bool, err error) {
	topics, err := e.store.Topics(ctx, folder)
	if err != nil || len(topics) == 0 {
		return false, err
	}
	p, err := e.portals.Open(ctx, topics[0].Portal)
	if err != nil || p.Folder() != folder { // another may just have taken the name
		return false, err
	}
	if last, _ := e.checked.Load(folder); last == fmt.Sprint(p.Version(), topics) {
		return false, nil
	}
	var failures []error
	for i, t := range topics {
		edition, err := e.render(ctx, p, t.URL)
		if err != nil { // which must not keep the other topics back
			failures = append(failures, err)
		} else if digest := digestOf(edition); digest != t.Digest {
			if topics[i], err = e.store.Issue(ctx, t, digest, edition); err != nil {
				return issued, err
			}
			issued = true
		}
	}
	if failures == nil {
		e.checked.Store(folder, fmt.Sprint(p.Version(), topics))
	}
	return issued, errors.Join(failures...)
}
