package survey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
)

// A Page is one address of the site, with all that the inputs say about it.
type Page struct {
	URL string
	Stated
	// Content is nil unless a folder or the crawl showed what is there.
	Content *Content

	sightings int
	omitted   Reason
	// file is where the content is, and sum the hash of its bytes once read.
	file string
	sum  uint64
}

// Stated is what a list or an existing sitemap says about an address.
type Stated struct {
	// LastMod is the webmaster's word, and outranks every other date.
	LastMod time.Time
	// Inherited is an existing sitemap's lastmod, which may be a build's time.
	Inherited  time.Time
	ChangeFreq string
	Priority   *float64
	// News is nil unless a list for a news sitemap gives any of its fields.
	News *feed.News
}

// errUnknownField is the error for a name that no list may use.
var errUnknownField = errors.New("the fields are lastmod, changefreq and priority")

// Set reads one field. An empty value sets nothing.
func (s *Stated) Set(name, value string) (err error) {
	switch value = strings.TrimSpace(value); {
	case value == "":
	case name == "lastmod":
		s.LastMod, err = parseDate(value)
	case name == "changefreq":
		err = s.setChangeFreq(strings.ToLower(value))
	case name == "priority":
		err = s.setPriority(value)
	case name == "publication_date":
		s.news().Published, err = parseDate(value)
	case name == "keywords":
		s.news().Keywords = value
	case name == "stock_tickers":
		s.news().StockTickers = value
	default:
		err = errUnknownField
	}
	if err != nil {
		return fmt.Errorf("%s %q is left out: %w", name, value, err)
	}
	return nil
}

func parseDate(value string) (time.Time, error) {
	// A spreadsheet's cell that lost its format counts days; five digits reach from 1927 to 2173.
	if days, err := strconv.ParseUint(value, 10, 32); err == nil && days >= 10_000 && days < 100_000 {
		return time.Date(1899, 12, 30+int(days), 0, 0, 0, 0, time.UTC), nil
	}
	t, err := date.Parse(value)
	if err != nil {
		return time.Time{}, fmt.Errorf("%w; write it as 2025-03-31", err)
	}
	return t, nil
}

func (s *Stated) news() *feed.News {
	s.News = cmp.Or(s.News, new(feed.News))
	return s.News
}

func (s *Stated) setChangeFreq(value string) error {
	known := []string{"always", "hourly", "daily", "weekly", "monthly", "yearly", "never"}
	if !slices.Contains(known, value) {
		return errors.New("it must be one of " + strings.Join(known, ", "))
	}
	s.ChangeFreq = value
	return nil
}

func (s *Stated) setPriority(value string) error {
	number, percent := strings.CutSuffix(strings.Replace(value, ",", ".", 1), "%")
	if percent {
		number = strings.TrimSpace(number) + "e-2"
	}
	priority, err := strconv.ParseFloat(number, 64)
	if inRange := priority >= 0 && priority <= 1; err != nil || !inRange {
		return errors.New("it must be a number from 0 to 1")
	}
	s.Priority = &priority
	return nil
}

// fill takes from other what is not stated yet: the first word stands.
func (s *Stated) fill(other Stated) {
	s.LastMod = cmp.Or(s.LastMod, other.LastMod)
	s.Inherited = cmp.Or(s.Inherited, other.Inherited)
	s.ChangeFreq = cmp.Or(s.ChangeFreq, other.ChangeFreq)
	s.Priority = cmp.Or(s.Priority, other.Priority)
	s.News = cmp.Or(s.News, other.News)
}

// A Kind is what sort of thing an address holds.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	HTML
	Document
	Audio
)

// Content is what a page, a document or an episode holds.
type Content struct {
	Kind Kind
	// Digest changes with the title, the text or the pictures, but not with the
	// site's template.
	Digest uint64
	// Source changes with anything else in the content.
	Source uint64

	// The texts are plain. Title is empty unless the page or the tags give one.
	Title, Summary      string
	Language            string
	Published, Modified time.Time
	Authors, Keywords   []string
	Image               string
	Images              []string
	Translations        []feed.Link

	// SiteName, which for an episode is its album, and Icon describe the site.
	SiteName, Icon string
	// MediaType, Size and Track describe an episode.
	MediaType string
	Size      int64
	Track     int

	canonical string
	// objection is what the content itself says against being listed.
	objection Reason
}

// A Reason is why an address is left out.
type Reason string

// The reasons.
const (
	OffSite    Reason = "outside the base URL"
	TooLong    Reason = "longer than 2,048 characters"
	Filtered   Reason = "filtered"
	Private    Reason = "hidden, backup or source"
	Protected  Reason = "behind a password"
	NotAPage   Reason = "not a page or document"
	ErrorPage  Reason = "error page"
	LinkedAway Reason = "symbolic link"
	NoIndex    Reason = "noindex"
	Disallowed Reason = "disallowed by robots.txt"
	Duplicate  Reason = "canonical address is another"
	Redirect   Reason = "redirect"
	Broken     Reason = "broken link"
	QueryMaze  Reason = "reached only through queries"
	StrayAudio Reason = "audio among more pages: see --podcast"

	// ownFile is for what publishing writes, which is not worth a word.
	ownFile Reason = "written by Sheaf"
)
