package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/sheaf-feeds/sheaf/internal/atomicfile"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// An output is a run's files. All are made and checked before any is written.
type output struct {
	Job
	observer      survey.Observer
	before, after *state.State
	now           time.Time

	mu sync.Mutex // guards the fields below, and after.Files
	// changed are the documents that differ from their files, and foreign the
	// names of those whose files are not ours.
	changed []document
	foreign []string
}

// A document is the content of one file.
type document struct {
	name string
	data []byte
	// first is its date in the first run; afterwards that is when it changed.
	first time.Time
	// points says that it links to other files, which must be in place before it.
	points bool
	// unchecked says that it is of no format that the validator knows.
	unchecked bool
}

// prepare makes every file, on all cores.
func (o *output) prepare(ctx context.Context, s *site) error {
	tasks := []func() error{func() error { return o.sitemaps(s) }}
	if o.HTML {
		tasks = append(tasks, func() error { return o.siteMap(s) })
	}
	if o.Items > 0 && s.hasTitles() {
		tasks = append(tasks, func() error { return o.catalogue(s) })
		archives := 0
		for o.before.HasFile(feedKinds[0].name(archives + 1)) {
			archives++
		}
		shelves := s.shelve(o.Items, archives)
		for number := range shelves {
			for _, kind := range feedKinds {
				tasks = append(tasks, func() error { return o.feed(s, kind, shelves, number) })
			}
		}
	}
	if err := inParallel(ctx, tasks, func(task func() error) error { return task() }); err != nil {
		return err
	}
	// The key file can bear no mark, and its name stays out of a state that may be public.
	if key := o.IndexNowKey; !o.hasKeyFile() {
		o.changed = append(o.changed, document{name: key + ".txt", data: []byte(key)})
		if o.read(key+".txt") != nil {
			o.foreign = append(o.foreign, o.path(key+".txt"))
		}
	}
	if slices.Sort(o.foreign); len(o.foreign) > 0 && !o.Force {
		return fmt.Errorf("nothing was written, because Sheaf did not make %s: use --force to overwrite, or another --out", strings.Join(o.foreign, ", "))
	}
	return nil
}

func inParallel[T any](ctx context.Context, list []T, do func(T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, element := range list {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(element)
		})
	}
	return group.Wait()
}

// add takes in a document, and returns its record.
func (o *output) add(d document) (state.File, error) {
	plain := d.data
	if strings.HasSuffix(d.name, ".gz") {
		d.data = compress(plain)
	}
	file := state.File{Sum: xxhash.Sum64(d.data), Modified: o.now, Revision: o.after.Revision}
	if old, ok := o.before.Files[d.name]; ok && old.Sum == file.Sum {
		file = old
	} else if o.before.Revision == 0 {
		file.Modified = d.first
	}
	existing, err := os.ReadFile(o.path(d.name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	differs := !bytes.Equal(existing, d.data)
	if differs && !d.unchecked {
		if err := check(plain, o.Survey.Base.File(d.name)); err != nil {
			return file, fmt.Errorf("nothing was written, because %s would not be valid: %w", d.name, err)
		}
	}
	o.observer.Progress("files made", 1)

	o.mu.Lock()
	defer o.mu.Unlock()
	o.after.Files[d.name] = file
	if differs {
		o.changed = append(o.changed, d)
		if len(existing) > 0 && !isMarked(existing) {
			o.foreign = append(o.foreign, o.path(d.name))
		}
	}
	return file, nil
}

// names returns those of the files to write.
func (o *output) names() (names []string) {
	for _, d := range o.changed {
		names = append(names, d.name)
	}
	slices.Sort(names)
	return names
}

// stale returns the files of the last run that have no place in this one.
func (o *output) stale() (names []string) {
	for name := range o.before.Files {
		if !o.after.HasFile(name) && filepath.IsLocal(name) && isMarked(o.read(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// commit replaces the files and then any new state. All are on the disk before
// the first takes its place, and the order leaves no link dangling.
func (o *output) commit(stale []string, newState *state.State) error {
	var leaves, pointers, last []*atomicfile.File
	for _, d := range o.changed {
		file, err := stage(o.path(d.name), d.data)
		if err != nil {
			return err
		}
		defer file.Discard()
		if d.points {
			pointers = append(pointers, file)
		} else {
			leaves = append(leaves, file)
		}
	}
	if newState != nil {
		file, err := stage(o.StateFile, newState.Encode())
		if err != nil {
			return err
		}
		defer file.Discard()
		last = append(last, file)
	}
	for _, files := range [][]*atomicfile.File{leaves, pointers, last} {
		if err := inParallel(context.Background(), files, (*atomicfile.File).Commit); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if err := os.Remove(o.path(name)); err != nil {
			return err
		}
	}
	return nil
}

// stage writes a file's new content beside it.
func stage(path string, data []byte) (*atomicfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(data); err != nil {
		file.Discard()
		return nil, err
	}
	return file, nil
}

func (j Job) path(name string) string { return filepath.Join(j.Out, filepath.FromSlash(name)) }

// read returns a file of the output folder, or nil if it cannot be read.
func (j Job) read(name string) []byte {
	data, _ := os.ReadFile(j.path(name))
	return data
}

func (j Job) hasKeyFile() bool {
	return j.IndexNowKey == "" || strings.TrimSpace(string(j.read(j.IndexNowKey+".txt"))) == j.IndexNowKey
}

// isIntact reports whether all files are as the last run left them.
func (j Job) isIntact(s *state.State) bool {
	for name, file := range s.Files {
		if xxhash.Sum64(j.read(name)) != file.Sum {
			return false
		}
	}
	return len(s.Files) > 0 && j.hasKeyFile()
}
