package store

import (
	"context"
	"strconv"
)

// LimitPages makes SQLite act as if its disk held only so many pages, or as
// many as it has if that is more.
func (s *Store) LimitPages(ctx context.Context, pages int) error {
	return s.exec(ctx, "PRAGMA max_page_count = "+strconv.Itoa(pages))
}
