package greader

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Streams are named by these, as they are written. A client may put its user's id for the dash.
const (
	feedPrefix  = "feed/"
	labelPrefix = "user/-/label/"
	statePrefix = "user/-/state/com.google/"

	readingList = statePrefix + "reading-list"
	read        = statePrefix + "read"
	keptUnread  = statePrefix + "kept-unread"
	starred     = statePrefix + "starred"
	// unread is FreshRSS's addition, for filters.
	unread = statePrefix + "unread"
)

// canonical puts the dash for a user's id.
func canonical(stream string) string {
	if rest, ok := strings.CutPrefix(stream, "user/"); ok {
		_, rest, _ = strings.Cut(rest, "/")
		return "user/-/" + rest
	}
	return stream
}

func feedStream(id int64) string { return feedPrefix + strconv.FormatInt(id, 10) }

// labelOf returns the name of the label that a stream is, or "".
func labelOf(stream string) string {
	if title, ok := strings.CutPrefix(canonical(stream), labelPrefix); ok {
		return title
	}
	return ""
}

// subscription returns the one that a stream names, by its id or its address.
func (c *call) subscription(stream string) (store.Subscription, error) {
	name := strings.TrimPrefix(stream, feedPrefix)
	if id, err := strconv.ParseInt(name, 10, 64); err == nil {
		return c.user.Subscription(c.ctx, id)
	}
	return c.user.SubscriptionTo(c.ctx, name)
}

// filter returns the items of a stream. One that does not exist, or no longer
// does, is empty: an error would end an app's whole sync.
func (c *call) filter(stream string) (f store.Filter, err error) {
	switch stream = canonical(stream); {
	case stream == readingList:
	case strings.HasPrefix(stream, feedPrefix):
		var sub store.Subscription
		sub, err = c.subscription(stream)
		f.SubscriptionID = sub.ID
	case labelOf(stream) != "":
		var folder store.Folder
		if folder, err = c.user.FolderTitled(c.ctx, labelOf(stream)); errors.Is(err, fault.NotFound) {
			f.Tag, err = labelOf(stream), nil
		}
		f.FolderID = folder.ID
	case !require(&f, stream, true):
		err = fault.NotFound
	}
	if errors.Is(err, fault.NotFound) {
		return store.Filter{Scope: nothing()}, nil
	}
	return f, err
}

func nothing() store.Scope { return store.Scope{SubscriptionID: -1} }

// require narrows a filter to the items that have a state, or lack it, and
// reports whether the state is known.
func require(f *store.Filter, state string, has bool) bool {
	var field **bool
	switch canonical(state) {
	case read:
		field, has = &f.Unread, !has
	case keptUnread, unread:
		field = &f.Unread
	case starred:
		field = &f.Starred
	default:
		return false
	}
	if *field != nil && **field != has {
		f.Scope = nothing()
	}
	*field = &has
	return true
}

const itemPrefix = "tag:google.com,2005:reader/item/"

func longID(id int64) string { return fmt.Sprintf("%s%016x", itemPrefix, id) }

// parseItemID reads hexadecimal after the prefix or in 16 digits, and otherwise
// decimal. Sheaf's ids are too small to have 16 decimal digits.
func parseItemID(text string) (int64, error) {
	digits, long := strings.CutPrefix(text, itemPrefix)
	base := 10
	if long || len(digits) == 16 {
		base = 16
	}
	id, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		return 0, fault.Invalid.Errorf("%.80q is not an item's id", text)
	}
	return id, nil
}

// itemIDs returns those given as i.
func (c *call) itemIDs() (ids []int64, err error) {
	ids = make([]int64, len(c.form["i"]))
	for i, text := range c.form["i"] {
		if ids[i], err = parseItemID(text); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
