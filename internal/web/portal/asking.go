package portal

import (
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// An asking is a search as an address spells it. The pages, the feeds, the JSON,
// the CSV and the widget all take the same parameters.
type asking url.Values

// filters are the parameters that narrow a search.
var filters = [...]string{"member", "site", "corpus", "lang", "year", "keyword", "term"}

// The bounds on paging.
const (
	maxLimit = 100
	maxPage  = 1_000_000
)

// asking returns the request's search.
func (v *visit) asking() asking { return askingOf(v.r.URL.Query()) }

// askingOf leaves out what is unknown or empty.
func askingOf(given url.Values) asking {
	a := asking{}
	for _, key := range append(filters[:], "q", "order", "page", "limit") {
		if value := strings.TrimSpace(strings.ToValidUTF8(given.Get(key), "")); value != "" {
			a[key] = []string{value}
		}
	}
	return a
}

// Get returns a parameter, or "".
func (a asking) Get(key string) string { return url.Values(a).Get(key) }

// number returns a parameter as a number. One that is no number is -1, which names nothing.
func (a asking) number(key string) int64 {
	n, err := strconv.ParseInt(a.Get(key), 10, 64)
	if err != nil && a.Get(key) != "" {
		return -1
	}
	return n
}

// Page returns the page's number, from 1.
func (a asking) Page() int { return int(min(max(a.number("page"), 1), maxPage)) }

// With returns the query string of the search with one parameter changed, or
// removed by "". Unless that is the page, it is the first.
func (a asking) With(key, value string) string {
	changed := url.Values(maps.Clone(a))
	changed.Del("page")
	if changed.Del(key); value != "" && (key != "page" || value != "1") {
		changed.Set(key, value)
	}
	if len(changed) == 0 {
		return ""
	}
	return "?" + changed.Encode()
}

// OnPage returns the query string of one of the search's pages.
func (a asking) OnPage(page int) string { return a.With("page", strconv.Itoa(page)) }

// search returns what a asks for, in pages of the usual size unless it names one.
func (v *visit) search(a asking, usual int) (portal.Search, error) {
	s := portal.Search{
		Text: a.Get("q"), Member: a.number("member"), Corpus: a.number("corpus"), ByDate: a.Get("order") == "date" || a.Get("q") == "", Limit: usual,
	}
	if limit := a.number("limit"); limit > 0 {
		s.Limit = int(min(limit, maxLimit))
	}
	s.Offset = (a.Page() - 1) * s.Limit
	if site := a.Get("site"); site != "" {
		s.Also = append(s.Also, search.Site(strings.ToLower(site)))
	}
	if language := a.Get("lang"); language != "" {
		s.Also = append(s.Also, search.InLanguage(search.Language(language)))
	}
	if year := a.number("year"); year != 0 {
		s.Also = append(s.Also, search.Year(int(min(max(year, 2), 9999))))
	}
	if keyword := a.Get("keyword"); keyword != "" {
		s.Also = append(s.Also, search.HasKeyword(keyword))
	}
	if term := a.number("term"); term != 0 {
		table, err := v.Table(v.ctx)
		if err != nil {
			return s, err
		}
		s.Also = append(s.Also, table.WithKeyword(func(k *portal.Keyword) bool { return k.Code == term }))
	}
	return s, nil
}

// found is one page of results, and what asked for it.
type found struct {
	*portal.Results
	Asking asking
	// Previous and Next are pages' numbers, or 0.
	Previous, Next, Pages int
}

func (v *visit) find(a asking, usual int, adjust func(*portal.Search)) (*found, error) {
	s, err := v.search(a, usual)
	if err != nil {
		return nil, err
	}
	if adjust != nil {
		adjust(&s)
	}
	results, err := v.Search(v.ctx, s)
	if err != nil {
		return nil, err
	}
	return paged(results, a, s.Limit), nil
}

func paged(results *portal.Results, a asking, limit int) *found {
	f := &found{Results: results, Asking: a, Pages: max((results.Total+limit-1)/limit, 1)}
	if f.Previous = min(a.Page()-1, f.Pages); a.Page() < f.Pages {
		f.Next = a.Page() + 1
	}
	return f
}

func withFacets(s *portal.Search) { s.Facets = true }
