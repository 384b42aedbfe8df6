// Package sitemapgen reads the configuration files of Google's sitemap_gen.py,
// versions 1.4 and 1.5, as jobs that list the same addresses in the same files.
package sitemapgen

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/publish"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// A Config is a configuration file.
type Config struct {
	publish.Job
	// Quiet is verbose="0", and NoNotify is suppress_search_engine_notify.
	Quiet, NoNotify bool
	// Warnings tell of invalid fields, which are dropped.
	Warnings []string

	encoding string
}

// An element is a start tag's attributes, by name.
type element map[string]string

// A grammar is what one element must and may hold, and what it does.
type grammar struct {
	required, optional string
	apply              func(*Config, element) error
}

func grammarOf(name string) (g grammar, known bool) {
	g, known = map[string]grammar{
		"site":      {"base_url store_into", "verbose default_encoding suppress_search_engine_notify sitemap_type", (*Config).site},
		"url":       {"href", "lastmod changefreq priority", (*Config).url},
		"urllist":   {"path", "encoding tag_order", (*Config).urlList},
		"directory": {"path url", "default_file remove_empty_directories", (*Config).directory},
		"accesslog": {"path", "encoding", (*Config).accessLog},
		"sitemap":   {"path", "", (*Config).sitemap},
		"filter":    {"pattern", "type action", (*Config).filter},
	}[name]
	return g, known
}

// Read reads a configuration. Its paths are relative to the working directory,
// and stateFile is where the job will keep its state.
func Read(r io.Reader, stateFile string) (*Config, error) {
	c := &Config{Job: publish.Job{StateFile: stateFile}}
	var doc *input.Doc
	doc = input.New(r, input.Options{}, func(p *feed.Problem) {
		switch p.Code {
		case feed.BareAmpersand, feed.JunkBeforeRoot, feed.MisplacedDeclaration, feed.ControlCharacter, feed.WrongCharset:
		default: // a filter that was lost or misread would publish what it was there to hold back
			doc.Fail(fmt.Errorf("line %d: %s", p.Line, p.Message))
		}
	})
	defer doc.Close()
	doc.Start()
	s, ok := xmlscan.Open(doc)
	defer s.Close()
	for isStart := true; ok && s.Depth() > 0 && doc.Err() == nil; isStart = s.Next() {
		if !isStart {
			continue
		}
		if err := c.read(s); err != nil {
			doc.Flush()
			doc.Fail(fmt.Errorf("line %d: <%s>: %w", s.Position().Line, s.Name.Written, err))
		}
	}
	if !ok {
		return nil, errors.New("this is no configuration, which is XML with a <site> element")
	}
	s.Finish()
	if doc.Finish(); doc.Err() != nil {
		return nil, doc.Err()
	}
	if len(c.Survey.Inputs) == 0 {
		return nil, errors.New("there is no input: add a url, urllist, directory, accesslog or sitemap element")
	}
	c.Survey.Own = c.own()
	return c, nil
}

func (c *Config) read(s *xmlscan.Scanner) error {
	name := string(s.Name.Local)
	g, known := grammarOf(name)
	if (name == "site") != (s.Depth() == 1) {
		return errors.New("the root, and only the root, must be <site>")
	} else if !known {
		return errors.New("unknown element")
	}
	allowed, e := strings.Fields(g.required+" "+g.optional), element{}
	for _, attr := range s.Attrs {
		if !slices.Contains(allowed, string(attr.Written)) {
			return fmt.Errorf("unknown attribute %q: it takes %s", attr.Written, strings.Join(allowed, ", "))
		}
		e[string(attr.Written)] = strings.TrimSpace(string(attr.Value))
	}
	for required := range strings.FieldsSeq(g.required) {
		if e[required] == "" {
			return fmt.Errorf("the attribute %s is missing", required)
		}
	}
	return g.apply(c, e)
}

// choice returns an attribute that has one of a few values, the first by default.
func (e element) choice(name string, values ...string) (string, error) {
	value := cmp.Or(strings.ToLower(e[name]), values[0])
	if !slices.Contains(values, value) {
		return "", fmt.Errorf("%s is %q, and must be one of %s", name, e[name], strings.Join(values, ", "))
	}
	return value, nil
}

func (c *Config) site(e element) (err error) {
	if c.Survey.Base, err = survey.ParseBase(e["base_url"]); err != nil {
		return fmt.Errorf("base_url: %w", err)
	}
	c.Survey.Verbatim, c.Sitemap.Plain = true, true
	c.Quiet, c.encoding = e["verbose"] == "0", e["default_encoding"]
	c.NoNotify = !slices.Contains([]string{"", "0", "false"}, strings.ToLower(e["suppress_search_engine_notify"]))
	c.Out = filepath.Dir(e["store_into"])
	for _, ending := range [...]string{".xml.gz", ".xml", ".gz"} {
		if stem, ok := strings.CutSuffix(filepath.Base(e["store_into"]), ending); ok && stem != "" {
			c.Sitemap.Stem, c.Sitemap.Ending = stem, ending
			c.Sitemap.Type, err = e.choice("sitemap_type", "web", "mobile", "news")
			return err
		}
	}
	return errors.New("store_into must name a file that ends in .xml, .xml.gz or .gz")
}

func (c *Config) add(input survey.Input) error {
	c.Survey.Inputs = append(c.Survey.Inputs, input)
	return nil
}

func (c *Config) url(e element) error {
	address := survey.Address{Ref: e["href"]}
	for _, field := range [...]string{"lastmod", "changefreq", "priority"} {
		if err := address.Set(field, e[field]); err != nil {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %v", address.Ref, err))
		}
	}
	return c.add(address)
}

func (c *Config) urlList(e element) error {
	list := survey.List{Glob: e["path"], Charset: cmp.Or(e["encoding"], c.encoding)}
	if c.Sitemap.Type == "news" {
		// The script's own example continues the line with a backslash.
		list.Columns = strings.Fields(strings.NewReplacer(",", " ", `\`, " ").Replace(strings.ToLower(e["tag_order"])))
		if !slices.Contains(list.Columns, "loc") {
			return errors.New("a news sitemap's list needs a tag_order that holds loc")
		}
	}
	return c.add(list)
}

func (c *Config) directory(e element) error {
	remove, err := e.choice("remove_empty_directories", "false", "0", "true", "1")
	if err != nil {
		return err
	}
	return c.add(survey.Folder{Path: e["path"], URL: e["url"], DefaultFile: e["default_file"], SkipEmpty: remove == "true" || remove == "1"})
}

func (c *Config) accessLog(e element) error {
	return c.add(survey.Log{Glob: e["path"], Charset: cmp.Or(e["encoding"], c.encoding)})
}

func (c *Config) sitemap(e element) error { return c.add(survey.Sitemap{Source: e["path"]}) }

func (c *Config) filter(e element) error {
	kind, kindErr := e.choice("type", "wildcard", "regexp")
	action, actionErr := e.choice("action", "drop", "pass")
	expression := e["pattern"]
	if kind == "wildcard" {
		expression = wildcard(expression)
	}
	pattern, err := regexp2.Compile(expression, regexp2.RE2)
	if err == nil {
		pattern.MatchTimeout = 2 * time.Second // it backtracks, as Python's do
		c.Survey.Filters = append(c.Survey.Filters, survey.Filter{Pattern: pattern, Pass: action == "pass"})
	}
	return cmp.Or(kindErr, actionErr, err)
}

// own returns the test for the addresses of the sitemaps, their index and the state.
func (c *Config) own() func(address string) bool {
	starts, states := []string{c.Survey.Base.File(c.Sitemap.Stem)}, []string{}
	for _, input := range c.Survey.Inputs {
		if folder, ok := input.(survey.Folder); ok {
			if address, inside := folder.Serving(c.Survey.Base, filepath.Join(c.Out, c.Sitemap.Stem)); inside {
				starts = append(starts, address)
			}
			if address, inside := folder.Serving(c.Survey.Base, c.StateFile); inside {
				states = append(states, address)
			}
		}
	}
	return func(address string) bool {
		return slices.Contains(states, address) || slices.ContainsFunc(starts, func(start string) bool {
			rest, ok := strings.CutPrefix(address, start)
			return ok && (strings.HasSuffix(rest, c.Sitemap.Ending) || rest == "_index.xml")
		})
	}
}
