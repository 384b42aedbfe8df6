package xmlread

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
)

// ReportAt tells of a repair at a position that was noted earlier.
func (r *Reader) ReportAt(code feed.Code, at input.Position, format string, args ...any) {
	r.doc.ReportAt(code, at, format, args...)
}
