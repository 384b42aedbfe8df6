package scrutari

import (
	"encoding/base32"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// selecting are the parameters that decide which fiches a search finds, and in which order.
var selecting = [...]string{
	"q", "q-mode", "wildchar", "ponderation", "flt", "flt-date", "flt-qid",
	"baselist", "corpuslist", "categorylist", "langlist", "thesauruslist",
}

// A search's id spells its parameters, in the letters and digits that clients
// accept. So it lasts, holds on every node, and nothing is stored for it.
func idEncoding() *base32.Encoding { return base32.StdEncoding.WithPadding(base32.NoPadding) }

func searchID(params url.Values) string {
	own := url.Values{}
	for _, name := range selecting {
		if values := slices.DeleteFunc(slices.Clone(params[name]), func(v string) bool { return v == "" }); len(values) > 0 {
			own[name] = values
		}
	}
	return "Q" + idEncoding().EncodeToString([]byte(own.Encode()))
}

func (c *call) paramsOf(parameter, id string) (url.Values, error) {
	const mostReopened = 16
	encoded, ok := strings.CutPrefix(id, "Q")
	decoded, err := idEncoding().DecodeString(encoded)
	params, malformed := url.ParseQuery(string(decoded))
	if c.reopened++; !ok || err != nil || malformed != nil || c.reopened > mostReopened {
		return nil, &Fault{unknownSearch, parameter, text(id)}
	}
	return params, nil
}

// A selection is which fiches a request is about.
type selection struct {
	params url.Values
	lists  map[string]choice
	// words is nil if there is no q.
	words   *query
	filters search.And
	// listed says which fiches the lists let through.
	listed func(*portal.Record) bool
	byDate bool
}

func (s *selection) query() search.And {
	if s.words == nil {
		return s.filters
	}
	return append(search.And{s.words.Query}, s.filters...)
}

func (s *selection) usable(t *portal.Thesaurus) bool {
	return s.lists["thesauruslist"].admits(code(t.Code))
}

// ownSelection reads the request's parameters, or those of the search that it reopens.
func (c *call) ownSelection() (*selection, error) {
	id := c.params.Get("qid")
	if id == "" {
		return c.selection(c.params)
	}
	params, err := c.paramsOf("qid", id)
	if err != nil {
		return nil, err
	}
	return c.selection(params)
}

func (c *call) selection(params url.Values) (s *selection, err error) {
	s = &selection{params: params, lists: map[string]choice{}}
	for _, name := range selecting {
		if strings.HasSuffix(name, "list") {
			s.lists[name] = c.choice(params, name)
		}
	}
	s.listed = c.listed(s.lists)
	find := func(words search.Text) search.Query {
		if len(s.lists["thesauruslist"].values) == 0 {
			return words
		}
		return c.Portal.WithThesauri(c.Table, words, s.usable)
	}
	if source := strings.TrimSpace(params.Get("q")); source != "" {
		if mode := c.option(params, "q-mode", "intersection", "union", "operation"); mode == "operation" {
			s.words, err = c.advancedQuery(source, find)
		} else {
			s.words, err = simpleQuery(source, c.option(params, "wildchar", "end", "start", "both", "none"), mode == "union", find)
		}
		if err != nil {
			return nil, err
		}
	}
	var relevance, date int
	if weights := params.Get("ponderation"); weights != "" {
		if _, err := fmt.Sscanf(weights, "%d,%d", &relevance, &date); err != nil {
			c.warn(malformedValue, "ponderation", weights)
		}
	}
	s.byDate = date > relevance || s.words == nil

	if s.listed != nil {
		s.filters = append(s.filters, c.Table.Where(s.listed))
	}
	for _, kind := range [...]string{"", "date", "qid"} {
		name := strings.TrimSuffix("flt-"+kind, "-")
		for _, source := range params[name] {
			if strings.TrimSpace(source) == "" {
				continue
			}
			filter, err := parseOperation(name, source, func(token string) (search.Query, error) { return c.filter(name, kind, token) })
			if err != nil {
				return nil, err
			}
			s.filters = append(s.filters, filter)
		}
	}
	return s, nil
}

// A choice is a list that includes, or after "!" excludes.
type choice struct {
	exclude bool
	values  []string
}

// choice reads a list of codes, languages or categories. A value of the wrong form
// is passed over; one that names nothing stays, as a member may have left.
func (c *call) choice(params url.Values, name string) (chosen choice) {
	rest, exclude := strings.CutPrefix(strings.TrimSpace(params.Get(name)), "!")
	for _, typed := range list(rest) {
		value := typed
		if name == "langlist" {
			value = search.Language(typed)
		} else if _, err := strconv.ParseInt(typed, 10, 64); err != nil && name != "categorylist" {
			value = ""
		}
		if value == "" {
			c.warn(malformedValue, name, typed)
		} else {
			chosen = choice{exclude, append(chosen.values, value)}
		}
	}
	return chosen
}

func (c choice) includes(value string) bool { return !c.exclude && slices.Contains(c.values, value) }
func (c choice) excludes(value string) bool { return c.exclude && slices.Contains(c.values, value) }
func (c choice) isOpen() bool               { return c.exclude || len(c.values) == 0 }
func (c choice) admits(value string) bool {
	return !c.excludes(value) && (c.isOpen() || c.includes(value))
}

// listed returns the test of the lists, or nil if there are none. Bases and
// corpora add up, and an exclusion wins.
func (c *call) listed(lists map[string]choice) func(*portal.Record) bool {
	bases, corpora, categories, languages := lists["baselist"], lists["corpuslist"], lists["categorylist"], lists["langlist"]
	if len(bases.values)+len(corpora.values)+len(categories.values)+len(languages.values) == 0 {
		return nil
	}
	admitted := map[*portal.Corpus]bool{}
	for corpus := range c.Table.Corpora {
		b, own := code(corpus.Base.Code), code(corpus.Code)
		admitted[corpus] = !bases.excludes(b) && !corpora.excludes(own) &&
			(bases.isOpen() && corpora.isOpen() || bases.includes(b) || corpora.includes(own)) &&
			categories.admits(categoryName(c.Portal.MemberOf(corpus.Base).Category))
	}
	return func(r *portal.Record) bool { return admitted[r.Corpus] && languages.admits(r.Language) }
}

// filter reads one operand of a filter, whose kind may come from its parameter.
func (c *call) filter(parameter, kind, token string) (search.Query, error) {
	value := token
	if named, rest, ok := strings.Cut(token, ":"); ok {
		kind, value = named, rest
	} else if kind == "" {
		kind = "date" // as in "date:2013||2015"
	}
	switch kind {
	case "motcle":
		return c.Table.WithKeyword(c.keywordsWhere(func(k *portal.Keyword) bool {
			return names(value, k.Code, k.Thesaurus.Base, k.Thesaurus.Name+"/"+k.ID)
		})), nil
	case "thesaurus":
		return c.Table.WithKeyword(c.keywordsWhere(func(k *portal.Keyword) bool {
			return names(value, k.Thesaurus.Code, k.Thesaurus.Base, k.Thesaurus.Name)
		})), nil
	case "lang":
		language := search.Language(value)
		return c.Table.Where(func(r *portal.Record) bool { return language != "" && r.Language == language }), nil
	case "date":
		if period, ok := periodOf(value); ok {
			from, until := period.From.Unix(), period.Until.Unix()
			return c.Table.Where(func(r *portal.Record) bool { return r.Dated && from <= r.Stated && r.Stated < until }), nil
		}
		return nil, &Fault{wrongDate, parameter, text(token)}
	case "add":
		if since, ok := c.addedSince(value); ok {
			return c.Table.Where(func(r *portal.Record) bool { return r.Added >= since }), nil
		}
		return nil, &Fault{wrongAdd, parameter, text(token)}
	case "qid":
		params, err := c.paramsOf(parameter, value)
		if err != nil {
			return nil, err
		}
		earlier, err := c.selection(params)
		if err != nil {
			return nil, err
		}
		return earlier.query(), nil
	}
	key, value, ok := strings.Cut(value, ":")
	if !ok {
		return nil, &Fault{unknownOperand, parameter, text(token)}
	}
	if value = strings.Trim(value, `"`); value == "*" {
		value = ""
	}
	return c.Table.Where(func(r *portal.Record) bool { return r.HasAttribute(kind+":"+key, value) }), nil
}

// keywordsWhere tries each keyword once, rather than once for each fiche.
func (c *call) keywordsWhere(test func(*portal.Keyword) bool) func(*portal.Keyword) bool {
	passing := map[*portal.Keyword]bool{}
	for k := range c.Table.Keywords {
		if test(k) {
			passing[k] = true
		}
	}
	return func(k *portal.Keyword) bool { return passing[k] }
}

// names reports whether value is something's code, its URI, or its path behind its base's code.
func names(value string, own int64, b *portal.Base, path string) bool {
	return value == code(own) || value == code(b.Code)+"/"+path || value == "/"+b.Authority+"/"+b.Name+"/"+path
}

// periodOf reads 2014, 2014-01 or 2014-01-31, or two of these around a slash.
func periodOf(value string) (period search.Period, ok bool) {
	first, last, isRange := strings.Cut(value, "/")
	if !isRange {
		last = first
	}
	span := func(text string) (from, until time.Time, ok bool) {
		for i, layout := range [...]string{"2006", "2006-01", time.DateOnly} {
			if t, err := time.Parse(layout, text); err == nil {
				var step [3]int
				step[i] = 1
				return t, t.AddDate(step[0], step[1], step[2]), true
			}
		}
		return from, until, false
	}
	from, _, okFrom := span(first)
	_, until, okUntil := span(last)
	return search.Period{From: from, Until: until}, okFrom && okUntil
}

// addedSince reads "d-5,f-30": the last five days, or as far back as thirty fiches.
func (c *call) addedSince(value string) (since int64, ok bool) {
	since = c.Now.Unix() + 1
	for part := range strings.SplitSeq(value, ",") {
		unit, digits, _ := strings.Cut(part, "-")
		n, err := strconv.ParseUint(digits, 10, 20)
		switch {
		case err != nil || unit != "d" && unit != "f":
			return 0, false
		case unit == "d":
			c.Fleeting()
			since = min(since, c.Now.AddDate(0, 0, -int(n)).Unix())
		case n > 0 && c.Table.Len() > 0:
			added := c.arrivals()
			since = min(since, added[max(len(added)-int(n), 0)])
		}
	}
	return since, true
}

// arrivals returns when each fiche was added, in order.
func (c *call) arrivals() []int64 {
	if c.added == nil {
		for _, b := range c.Table.Bases {
			for _, r := range b.Records {
				c.added = append(c.added, r.Added)
			}
		}
		slices.Sort(c.added)
	}
	return c.added
}
