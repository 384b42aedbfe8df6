// Package publish turns a survey of a site into its sitemaps, feeds and
// catalogue, and tells other services what changed.
//
// Every file is a function of the pages and the state alone, never of the
// clock or of a file's mtime. That is what lets a run with no change, or one
// in a fresh checkout, give the same bytes.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/internal/publish/cache"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// The errors for a result that is more likely a broken build than the truth.
var (
	ErrNoPages = errors.New("no page was found to publish: check the inputs and --base-url")
	ErrLoss    = errors.New("nothing was written, because most of the site's addresses would be removed")
)

// A Job is one site to publish.
type Job struct {
	Survey survey.Options
	Layout
	// Out is the folder that is served at the base, and StateFile the state's path.
	Out, StateFile string
	// CacheFolder, if set, is where to keep what makes the next run faster.
	CacheFolder string
	// DryRun writes nothing. Force overwrites others' files, and accepts the
	// loss of most addresses.
	DryRun, Force bool
}

// A Layout is all that shapes the files, besides the pages.
type Layout struct {
	Sitemap SitemapLayout
	// About outranks what the home page says of the site.
	About About
	// Items is the least number of pages in a feed that has archives. With 0
	// there are no feeds and no catalogue.
	Items int
	// HTML asks for a site map for visitors.
	HTML bool
	// Hubs and Cloud, the address for pings, are named in the feeds.
	Hubs  []string
	Cloud string
	// IndexNowKey gets its key file.
	IndexNowKey string
}

// A Report says what a run did or, in a dry run, would do.
type Report struct {
	state.Changes
	// Pages is the number of addresses listed.
	Pages int
	// Written and Deleted are files, by their paths in the output folder.
	Written, Deleted []string
	// State is the state after the run.
	State *state.State
}

// Run publishes a site as of now.
func (j Job) Run(ctx context.Context, now time.Time, observer survey.Observer) (*Report, error) {
	stateFile, err := filepath.Abs(j.StateFile)
	if err != nil {
		return nil, err
	}
	if j.Survey.Cache = cache.Open(j.CacheFolder, stateFile+" "+string(j.Survey.Base)); !j.DryRun {
		defer j.Survey.Cache.Save()
	}
	// What the last run left is read during the survey, which a failure to do so ends.
	surveying, stop := context.WithCancel(ctx)
	defer stop()
	var intact map[string]bool
	last := sync.OnceValues(func() (*state.State, error) {
		before, err := state.Load(j.StateFile)
		if err != nil {
			stop()
			return nil, err
		}
		intact = j.intactFiles(before)
		return before, nil
	})
	go last() //nolint:errcheck // the call below gets the same result
	found, surveyErr := survey.Take(surveying, j.surveyOptions(last), observer)
	before, err := last()
	if err := cmp.Or(err, surveyErr); err != nil {
		return nil, err
	}
	if len(intact) > 0 && len(intact) == len(before.Files) && j.hasKeyFile() {
		if err := found.Hash(ctx); err != nil {
			return nil, err
		}
		if j.fingerprint(found) == before.Inputs {
			return &Report{Pages: len(before.Pages), State: before}, nil
		}
	}
	if err := found.Read(ctx); err != nil {
		return nil, err
	}
	inputs, pages := j.fingerprint(found), found.Pages()
	now = now.UTC().Truncate(time.Second)
	after, changes := before.Next(j.Survey.Base, pages, now)
	if err := j.checkLoss(ctx, before, after); err != nil {
		return nil, err
	}
	site := newSite(j, found, pages, after)
	out := &output{Job: j, observer: observer, before: before, after: after, now: now, known: &j.Survey.Cache.Outputs, intact: intact}
	defer out.discard()
	if err := out.prepare(ctx, site); err != nil {
		return nil, err
	}
	report := &Report{Changes: changes, Pages: len(pages), Written: out.changed, Deleted: out.stale(), State: after}
	after.Title, after.Inputs = site.Title, inputs
	// The fingerprint alone, which a new build stamp in a footer moves, is not worth a commit.
	if before.Base == after.Base && maps.Equal(before.Files, after.Files) && samePages(before, after) {
		report.State, after = before, nil
	}
	if j.DryRun {
		return report, nil
	}
	return report, out.commit(report.Deleted, after)
}

func samePages(a, b *state.State) bool {
	return slices.EqualFunc(a.Pages, b.Pages, func(a, b *state.Page) bool { return *a == *b })
}

// surveyOptions adds to the job's what only the run knows.
func (j Job) surveyOptions(last func() (*state.State, error)) survey.Options {
	opts := j.Survey
	if j.HTML {
		opts.Own = func(address string) bool {
			name := opts.Base.Relative(address)
			return name == siteMapName || opts.CleanURLs && name+".html" == siteMapName
		}
	}
	opts.Listed = func(address string) bool {
		before, err := last()
		return err == nil && before.Has(opts.Base.Relative(address))
	}
	return opts
}

// fingerprint hashes all that the files are made from, this program included.
func (j Job) fingerprint(found *survey.Survey) uint64 {
	version := ""
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	return xxhash.Sum64(fmt.Appendf(nil, "%s %+v %x", version, j.Layout, found.Fingerprint()))
}

// checkLoss refuses what an empty build or a wrong folder would do to a site.
func (j Job) checkLoss(ctx context.Context, before, after *state.State) error {
	if len(after.Pages) == 0 && !j.Survey.Verbatim {
		return ErrNoPages
	}
	if j.Force {
		return nil
	}
	var paths []string
	for _, p := range before.Pages {
		paths = append(paths, p.Path)
	}
	source := j.StateFile
	if before.Revision == 0 {
		source = j.path(j.Sitemap.entrance(func(name string) bool {
			_, err := os.Stat(j.path(name))
			return err == nil
		}))
		paths = survey.Published(ctx, j.Survey.Base, source)
	}
	had := len(paths)
	if lost := slices.DeleteFunc(paths, after.Has); 2*len(lost) > had {
		return fmt.Errorf("%w: %d of the %d in %s, such as /%s. Check the inputs, give each site its own --state, or use --force if they are really gone",
			ErrLoss, len(lost), had, source, lost[0])
	}
	return nil
}
