package origin

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// RealEntries returns the entries of the feeds in a folder.
func RealEntries(dir string) (entries []*feed.Entry, err error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no feeds in %s", dir)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f, err := sheaf.Parse(bytes.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		entries = append(entries, f.Entries...)
	}
	return entries, nil
}
