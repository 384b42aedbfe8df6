package publish

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// About describes a site as a whole, in plain text.
type About struct {
	Title, Description, Language, Author string
	// Image is the address of a logo, or of a podcast's cover.
	Image string
	// Category and Explicit are a podcast's, as Apple names them.
	Category string
	Explicit bool
}

// A site is the pages with their histories, ready to be written.
type site struct {
	About
	base  survey.Base
	icon  string
	since time.Time
	// items are all addresses, in order, and described those whose content is known.
	items, described []item
	// episodes are the audio files, which make the site a podcast.
	episodes []item
}

// An item is a page and its history.
type item struct {
	*survey.Page
	history *state.Page
}

func newSite(j Job, found *survey.Survey, pages []*survey.Page, history *state.State) *site {
	s := &site{About: j.About, base: j.Survey.Base, since: history.Since, items: make([]item, len(pages))}
	home := new(survey.Content)
	for i, p := range pages {
		it := item{p, history.Pages[i]}
		s.items[i] = it
		if p.Content == nil || p.Content.Kind == survey.Other {
			continue
		}
		s.described = append(s.described, it)
		if p.Content.Kind == survey.Audio {
			s.episodes = append(s.episodes, it)
		}
		if p.URL == string(s.base) {
			home = p.Content
		}
	}
	s.learnFrom(home)
	s.Title = cmp.Or(s.Title, home.Title)
	if len(s.described) > 0 {
		first := s.described[0].Content
		s.Title, s.Language = cmp.Or(s.Title, first.SiteName), cmp.Or(s.Language, first.Language)
	}
	if len(s.episodes) > 0 {
		s.learnFrom(s.episodes[0].Content)
		s.Image = cmp.Or(s.Image, found.Cover, home.Image)
	}
	s.Title = cmp.Or(s.Title, s.base.Host())
	return s
}

func (s *site) learnFrom(c *survey.Content) {
	s.Title, s.Language, s.icon = cmp.Or(s.Title, c.SiteName), cmp.Or(s.Language, c.Language), cmp.Or(s.icon, c.Icon)
	s.Author = cmp.Or(s.Author, strings.Join(c.Authors, ", "))
	if c.Kind == survey.HTML {
		s.Description = cmp.Or(s.Description, c.Summary)
	}
}

// hasTitles reports whether there is anything to put in a feed.
func (s *site) hasTitles() bool {
	return len(s.episodes) > 0 || slices.ContainsFunc(s.described, func(it item) bool { return it.Content.Title != "" })
}

// head returns what all feeds and the catalogue say of the site.
func (s *site) head() feed.Head {
	head := feed.Head{
		Title: s.Title, Description: markup.Escape(cmp.Or(s.Description, s.Title)), Language: s.Language,
		Link: string(s.base), Icon: s.icon, Generator: survey.Generator,
		Authors: []feed.Person{{Name: cmp.Or(s.Author, s.Title)}},
	}
	if s.Image != "" && len(s.episodes) == 0 {
		head.Image = &feed.Image{URL: s.Image, Title: s.Title, Link: head.Link}
	}
	return head
}

// recipe hashes all that goes into a document with an entry for each of some described pages.
func (s *site) recipe(name string, head feed.Head, items []item) uint64 {
	hash := xxhash.New()
	if json.NewEncoder(hash).Encode(head) != nil {
		return 0
	}
	_, _ = fmt.Fprintln(hash, name, s.since.Unix()) // a hash never fails
	var line []byte
	for _, it := range items {
		line = binary.AppendUvarint(append(line[:0], it.URL...), it.Content.Source)
		line = binary.AppendVarint(binary.AppendVarint(line, it.history.Added.Unix()), it.history.Modified.Unix())
		_, _ = hash.Write(line)
	}
	return hash.Sum64()
}

// title returns the page's own title, or else one made of its file's name.
func (it item) title() string {
	if it.Content != nil && it.Content.Title != "" {
		return it.Content.Title
	}
	name := path.Base(it.URL)
	if plain, err := url.PathUnescape(name); err == nil {
		name = strings.ToValidUTF8(plain, "")
	}
	if it.Content != nil && !strings.HasSuffix(it.URL, "/") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ReplaceAll(name, "_", " ")
}

// published returns when a described page appeared, or zero if that is unknown.
func (it item) published() time.Time { return cmp.Or(it.Content.Published, it.history.Added) }

// entry returns a described page as feeds and the catalogue show it.
func (it item) entry() *feed.Entry {
	c := it.Content
	e := &feed.Entry{
		ID: it.URL, Link: it.URL, Title: it.title(), Summary: markup.Escape(c.Summary), Image: c.Image, Language: c.Language,
		Published: it.published(), Updated: it.history.Modified,
	}
	for _, name := range c.Authors {
		e.Authors = append(e.Authors, feed.Person{Name: name})
	}
	for _, keyword := range c.Keywords {
		e.Categories = append(e.Categories, feed.Category{Term: keyword})
	}
	return e
}
