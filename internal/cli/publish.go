package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/publish"
	"github.com/sheaf-feeds/sheaf/internal/publish/sitemapgen"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

const defaultState = ".sheaf-state"

type publishCmd struct {
	Dir     string `arg:"" optional:"" help:"A folder of built pages, or of audio files."`
	BaseURL string `help:"The address at which the site is served." placeholder:"URL"`
	Out     string `help:"Write into this folder, which is served at the base URL (default: DIR, else here)." placeholder:"DIR"`
	State   string `help:"Keep the pages' dates in this file, and commit it (default: .sheaf-state)." placeholder:"FILE"`
	DryRun  bool   `short:"n" help:"Report what would change, and write nothing."`
	Force   bool   `help:"Overwrite files that Sheaf did not make, and accept the loss of most addresses."`
	Verbose bool   `short:"v" help:"List every change, and every address left out."`

	Inputs inputFlags  `embed:"" group:"Inputs"`
	Layout layoutFlags `embed:"" group:"Outputs"`

	Config  string `group:"sitemap_gen.py" help:"Run a configuration file of sitemap_gen.py." placeholder:"FILE"`
	Testing bool   `group:"sitemap_gen.py" help:"Write the files, but announce nothing."`

	Announce bool         `group:"Services" help:"Tell the services below of what changed. Without this nothing is contacted."`
	Services serviceFlags `embed:"" group:"Services"`
}

type inputFlags struct {
	Crawl       bool          `help:"Follow the live site's links."`
	URLs        []string      `name:"urls" sep:"none" help:"Read a list of addresses, or a table saved by a spreadsheet." placeholder:"FILE"`
	Log         []string      `sep:"none" help:"Read access logs: a file, or a quoted pattern such as 'logs/access*'." placeholder:"FILE"`
	Sitemap     []string      `sep:"none" help:"Read an existing sitemap or index, from a file or a URL." placeholder:"DOC"`
	Exclude     []string      `sep:"none" help:"Leave out addresses that hold this, such as /drafts/ or '/tag/*/page'; after re: it is a regular expression." placeholder:"PATTERN"`
	Include     []string      `sep:"none" help:"List only the addresses that hold this." placeholder:"PATTERN"`
	Robots      string        `help:"Obey this robots.txt, besides those in DIR and --out." placeholder:"FILE"`
	Charset     string        `help:"The character set of lists and logs, if not UTF-8." placeholder:"LABEL"`
	KeepQueries bool          `help:"Keep the query strings of logs, and crawl all links that have one."`
	CleanURLs   bool          `name:"clean-urls" help:"List about.html as /about."`
	Podcast     bool          `help:"Make a podcast of the audio files even if pages outnumber them."`
	Delay       time.Duration `default:"500ms" help:"The time between the crawl's requests."`
	MaxPages    int           `default:"200000" help:"Fail a crawl that needs more requests."`
}

type layoutFlags struct {
	Gzip        bool   `help:"Compress the sitemaps, under an index."`
	MaxURLs     int    `name:"max-urls" default:"50000" help:"The most addresses in one sitemap."`
	OldLimit    bool   `help:"Split sitemaps at 10 MB, the protocol's first limit, instead of 50."`
	Namespace   string `enum:"0.9,0.84" default:"0.9" help:"The sitemaps' version: 0.9 or 0.84."`
	Plain       bool   `help:"Leave images and translations out of the sitemaps."`
	HTML        bool   `name:"html" help:"Also write sitemap.html, for visitors."`
	Items       int    `default:"20" help:"The newest pages that a feed always holds; 0 for sitemaps only."`
	Title       string `help:"The site's name (default: the home page's)." placeholder:"TEXT"`
	Description string `help:"The site's description." placeholder:"TEXT"`
	Author      string `help:"The site's author." placeholder:"NAME"`
	Language    string `help:"The site's language." placeholder:"TAG"`
	Image       string `help:"The site's logo, or the podcast's cover (default: cover.jpg)." placeholder:"URL"`
	Category    string `help:"The podcast's category, such as 'Arts/Books'." placeholder:"NAME"`
	Explicit    bool   `help:"Mark the podcast as explicit."`
}

func (c *publishCmd) Run(ctx context.Context, con *console) error {
	client := fetch.New(fetch.Options{Unguarded: true, MaxBytes: maxDownload, PageInterval: max(c.Inputs.Delay, time.Nanosecond)})
	announcer, err := c.Services.announcer(client, c.Announce)
	if err != nil {
		return usageError{err}
	}
	config, err := c.configure(client)
	if err != nil {
		return err
	}
	for _, warning := range config.Warnings {
		con.warn(c.Config + ": " + warning)
	}
	job := config.Job
	job.DryRun, job.Force = c.DryRun, c.Force
	if folder, err := os.UserCacheDir(); err == nil {
		job.CacheFolder = filepath.Join(folder, "sheaf", "publish")
	}
	job.Hubs, job.Cloud, job.IndexNowKey = c.Services.Hub, c.Services.Cloud, c.Services.IndexNowKey

	watch := newPublishWatch(con, c.Verbose)
	report, err := job.Run(ctx, time.Now(), watch)
	if watch.stop(); errors.Is(err, publish.ErrNoPages) || errors.Is(err, publish.ErrLoss) {
		return errors.New(strings.TrimSpace(err.Error() + "\n" + watch.leftOut()))
	} else if err != nil {
		return err
	}
	if !config.Quiet || c.Verbose || c.DryRun {
		if err := watch.print(job, report); err != nil {
			return err
		}
	}
	if !c.Announce || c.Testing || config.NoNotify {
		return nil
	}
	announcer.DryRun = c.DryRun
	return reportAnswers(con, &announcer, func() error { return announcer.CatchUp(ctx, report.State, job.StateFile) })
}

// configure returns the job that the flags, or a configuration file, describe.
func (c *publishCmd) configure(client *fetch.Client) (*sitemapgen.Config, error) {
	config := &sitemapgen.Config{Job: publish.Job{Out: cmp.Or(c.Out, c.Dir, "."), StateFile: cmp.Or(c.State, defaultState)}}
	hasInputs := c.Dir != "" || c.Inputs.Crawl || len(c.Inputs.URLs)+len(c.Inputs.Log)+len(c.Inputs.Sitemap) > 0
	var err error
	switch {
	case c.Config != "" && (hasInputs || c.BaseURL != "" || c.Out != ""):
		return nil, usageError{errors.New("--config names the site, its inputs and its output: give no others with it")}
	case c.Config != "":
		if config, err = c.readConfig(); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Config, err)
		}
	case c.BaseURL == "":
		return nil, usageError{errors.New("say where the site is served, with --base-url https://example.org/")}
	case !hasInputs:
		return nil, usageError{errors.New("name a folder of pages, or use --crawl, --urls, --log or --sitemap")}
	default:
		if config.Survey.Base, err = survey.ParseBase(c.BaseURL); err != nil {
			return nil, usageError{fmt.Errorf("--base-url: %w", err)}
		}
		c.Inputs.apply(&config.Job, c.Dir, client)
		config.Items = c.Layout.Items
	}
	config.Survey.Patterns, err = pattern.Compile(strings.Join(c.Inputs.Include, "\n"), strings.Join(c.Inputs.Exclude, "\n"))
	if err := cmp.Or(err, c.Layout.apply(&config.Job)); err != nil {
		return nil, usageError{err}
	}
	return config, nil
}

func (c *publishCmd) readConfig() (*sitemapgen.Config, error) {
	doc, err := os.Open(c.Config)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer doc.Close()
	// A site often has several configurations, side by side.
	return sitemapgen.Read(doc, cmp.Or(c.State, defaultState+"-"+filepath.Base(c.Config)))
}

// apply adds the inputs. Lists come first, so that their word stands, and the
// crawl last, so that it visits what the others could only name.
func (f *inputFlags) apply(job *publish.Job, dir string, client *fetch.Client) {
	opts := &job.Survey
	opts.KeepQueries, opts.CleanURLs, opts.Podcast = f.KeepQueries, f.CleanURLs, f.Podcast
	add := func(input survey.Input) { opts.Inputs = append(opts.Inputs, input) }
	for _, glob := range f.URLs {
		add(survey.List{Glob: glob, Charset: f.Charset})
	}
	if dir != "" {
		add(survey.Folder{Path: dir})
	}
	for _, source := range f.Sitemap {
		add(survey.Sitemap{Source: source, Client: client})
	}
	for _, glob := range f.Log {
		add(survey.Log{Glob: glob, Charset: f.Charset})
	}
	if f.Robots != "" {
		add(survey.Robots(f.Robots))
	}
	beside := filepath.Join(job.Out, "robots.txt")
	if _, err := os.Stat(beside); err == nil && job.Out != dir {
		add(survey.Robots(beside))
	}
	if f.Crawl {
		add(survey.Crawl{Client: client, MaxPages: f.MaxPages})
	}
}

func (f *layoutFlags) apply(job *publish.Job) error {
	switch _, err := language.Parse(cmp.Or(f.Language, "en")); {
	case err != nil:
		return fmt.Errorf("--language %s: write a tag such as en or pt-BR", f.Language)
	case f.MaxURLs < 1 || f.MaxURLs > sitemap.MaxURLs:
		return fmt.Errorf("--max-urls must be from 1 to %d", sitemap.MaxURLs)
	case f.Items < 0:
		return errors.New("--items cannot be negative")
	}
	layout := &job.Sitemap
	layout.Gzip, layout.MaxURLs, layout.Plain = f.Gzip, f.MaxURLs, layout.Plain || f.Plain
	if f.OldLimit {
		layout.MaxBytes = publish.OldMaxBytes
	}
	if f.Namespace == "0.84" {
		layout.Format = feed.Sitemap084
	}
	job.HTML = f.HTML
	job.About = publish.About{Title: f.Title, Description: f.Description, Language: f.Language, Author: f.Author, Category: f.Category, Explicit: f.Explicit}
	if f.Image != "" {
		job.About.Image, _ = job.Survey.Base.Resolve(f.Image) // it may be on another site
	}
	return nil
}
