package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// sourcePlans turns the arguments of serve into subscriptions.
func sourcePlans(con *console, args []string, reach store.Reach) ([]store.Plan, error) {
	var plans []store.Plan
	for _, arg := range args {
		if fetch.IsURL(arg) {
			plans = append(plans, store.Plan{Origin: store.Origin{URL: arg, Options: store.Options{Reach: reach}}})
			continue
		}
		paths, err := sourceFiles(con, arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			address, err := harvest.FileURL(path)
			if err != nil {
				return nil, err
			}
			plans = append(plans, store.Plan{Origin: store.Origin{URL: address, Options: store.Options{Reach: reach}}})
		}
	}
	return plans, nil
}

// sourceFiles returns a file itself, or the feeds anywhere inside a folder.
func sourceFiles(con *console, arg string) (paths []string, err error) {
	info, err := os.Stat(arg)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder; a web address begins with https://", arg)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []string{arg}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s: only a regular file can be read again and again", arg)
	}
	// The final separator follows an argument that is a symbolic link.
	root := filepath.Clean(arg) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != root && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		format, err := formatOf(path)
		if harvest.IsFeed(format) {
			paths = append(paths, path)
		} else if err != nil && slices.Contains([]string{".xml", ".rss", ".atom", ".rdf"}, strings.ToLower(filepath.Ext(path))) {
			con.warn(fmt.Sprintf("passing over %s: %v", path, err))
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: the folder holds no feed", arg)
	}
	return paths, err
}

// formatOf reads a file as far as its head.
func formatOf(path string) (feed.Format, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", err // opening a pipe would block
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	for event, err := range sheaf.Events(file) {
		if head, ok := event.(*feed.Head); ok {
			return head.Format, nil
		} else if err != nil {
			return "", err
		}
	}
	return "", nil
}
