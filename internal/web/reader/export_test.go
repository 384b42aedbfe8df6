package reader

import (
	"maps"
	"slices"
)

// Routes lists the patterns that need a session.
func Routes() []string { return slices.Sorted(maps.Keys(routes())) }
