package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	"github.com/sheaf-feeds/sheaf/internal/publish/cache"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// An output is a run's files. All are made, checked and put on the disk beside
// their places before any takes its place.
type output struct {
	Job
	observer      survey.Observer
	before, after *state.State
	now           time.Time
	// known are the hashes of documents, by their recipes.
	known *cache.Table
	// intact are the files that are as the last run left them.
	intact map[string]bool

	mu sync.Mutex // guards the fields below, and after.Files
	// changed are the names of the documents that differ from their files, and
	// foreign the paths of those whose files are not ours.
	changed, foreign []string
	staged           [stages][]*atomicfile.File
	newFolders       []string
}

// Files take their places in stages, so that no link is left dangling.
const (
	leaves = iota
	pointers
	last
	stages
)

// A document is the content of one file.
type document struct {
	name  string
	write rendering
	// recipe, if not 0, is a hash of all that the content is made from.
	recipe uint64
	// first is its date in the first run; afterwards that is when it changed.
	first time.Time
	stage int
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
		return fmt.Errorf("nothing was written: %w", err)
	}
	// The key file can bear no mark, and its name stays out of a state that may be public.
	if key := o.IndexNowKey; !o.hasKeyFile() {
		if _, err := o.replace(document{name: key + ".txt", write: rendered([]byte(key)), unchecked: true}); err != nil {
			return err
		}
	}
	if slices.Sort(o.foreign); len(o.foreign) > 0 && !o.Force {
		return fmt.Errorf("nothing was written, because Sheaf did not make %s: use --force to overwrite, or another --out", strings.Join(o.foreign, ", "))
	}
	slices.Sort(o.changed)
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
	if strings.HasSuffix(d.name, ".gz") {
		d.write = d.write.compressed
	}
	sum, isCurrent, err := o.compare(d)
	if err == nil && !isCurrent {
		sum, err = o.replace(d)
		o.remember(d, sum, err)
	}
	file := state.File{Sum: sum, Modified: o.now, Revision: o.after.Revision}
	if old, ok := o.before.Files[d.name]; ok && old.Sum == file.Sum {
		file = old
	} else if o.before.Revision == 0 {
		file.Modified = d.first
	}
	o.observer.Progress("files made", 1)

	o.mu.Lock()
	defer o.mu.Unlock()
	o.after.Files[d.name] = file
	return file, err
}

// compare reports whether a document's file holds it already, and if so its hash.
func (o *output) compare(d document) (sum uint64, isCurrent bool, err error) {
	existing := o.before.Files[d.name].Sum
	if !o.intact[d.name] {
		if existing, err = sumOf(copyOf(o.path(d.name))); errors.Is(err, fs.ErrNotExist) {
			return 0, false, nil
		} else if err != nil {
			return 0, false, err
		}
	}
	sum, known := o.known.GetSum(d.recipe)
	if !known {
		sum, err = sumOf(d.write)
		o.remember(d, sum, err)
	}
	return sum, sum == existing, err
}

func (o *output) remember(d document, sum uint64, err error) {
	if d.recipe != 0 && err == nil {
		o.known.PutSum(d.recipe, sum)
	}
}

// replace checks a document and stages it, and returns its hash.
func (o *output) replace(d document) (sum uint64, err error) {
	path := o.path(d.name)
	info, err := os.Stat(path)
	isForeign := err == nil && info.Size() > 0 && !isMarked(path)
	o.mu.Lock()
	if o.changed = append(o.changed, d.name); isForeign {
		o.foreign = append(o.foreign, path)
	}
	o.mu.Unlock()

	if !d.unchecked {
		d.write = d.write.checked(d.name, o.Survey.Base.File(d.name))
	}
	file, err := o.stage(path, d.stage)
	if err != nil {
		return 0, err
	}
	return sumOf(func(hash io.Writer) error { return d.write(io.MultiWriter(hash, file)) })
}

// stage returns where to write a file's new content.
func (o *output) stage(path string, stage int) (io.Writer, error) {
	if o.DryRun {
		return io.Discard, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.makeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if err == nil {
		o.staged[stage] = append(o.staged[stage], file)
	}
	return file, err
}

// makeFolder is os.MkdirAll, but notes what it makes.
func (o *output) makeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	err := cmp.Or(o.makeFolder(filepath.Dir(path)), os.Mkdir(path, 0o777))
	if err == nil {
		o.newFolders = append(o.newFolders, path)
	}
	return err
}

// discard removes all trace of what has not been committed.
func (o *output) discard() {
	for _, file := range slices.Concat(o.staged[:]...) {
		file.Discard()
	}
	for _, folder := range slices.Backward(o.newFolders) {
		_ = os.Remove(folder) // which fails for one that is in use
	}
}

// stale returns the files of the last run that have no place in this one.
func (o *output) stale() (names []string) {
	for name := range o.before.Files {
		if !o.after.HasFile(name) && filepath.IsLocal(name) && isMarked(o.path(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// commit replaces the files and then any new state.
func (o *output) commit(stale []string, newState *state.State) error {
	if newState != nil {
		file, err := o.stage(o.StateFile, last)
		if err != nil {
			return err
		}
		if err := newState.Write(file); err != nil {
			return err
		}
	}
	for _, files := range o.staged {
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

func (j Job) path(name string) string { return filepath.Join(j.Out, filepath.FromSlash(name)) }

func (j Job) hasKeyFile() bool {
	if j.IndexNowKey == "" {
		return true
	}
	text, _ := os.ReadFile(j.path(j.IndexNowKey + ".txt")) // one that cannot be read is not there
	return strings.Trim(string(text), "\ufeff \t\r\n") == j.IndexNowKey
}

// intactFiles returns the names of the files that are as a run left them.
func (j Job) intactFiles(s *state.State) map[string]bool {
	intact := map[string]bool{}
	for name, file := range s.Files {
		if sum, err := sumOf(copyOf(j.path(name))); err == nil && sum == file.Sum {
			intact[name] = true
		}
	}
	return intact
}

func copyOf(path string) rendering {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

func sumOf(write rendering) (uint64, error) {
	hash := xxhash.New()
	err := write(hash)
	return hash.Sum64(), err
}
