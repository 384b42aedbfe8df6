package portal

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// How many entries a page and a member's box show.
const (
	pageLength = 20
	boxLength  = 5
)

type box struct {
	*portal.Member
	Hits []*portal.Hit
}

func home(v *visit) error {
	layout := v.r.URL.Query().Get("view")
	if layout == "river" || layout != "sites" && !v.Boxes {
		f, err := v.find(asking{"page": {v.r.URL.Query().Get("page")}}, pageLength, nil)
		if err != nil {
			return err
		}
		f.Asking["view"] = []string{"river"}
		return render(v, "river", f)
	}
	var boxes []box
	for _, m := range v.Members {
		hits, err := v.Latest(v.ctx, m, boxLength)
		if err != nil {
			return err
		}
		if len(hits) > 0 {
			boxes = append(boxes, box{m, hits})
		}
	}
	slices.SortStableFunc(boxes, func(a, b box) int { return b.Hits[0].Date.Compare(a.Hits[0].Date) })
	return render(v, "boxes", boxes)
}

// A facet is one filter of the search page.
type facet struct {
	Name    string
	Choices []choice
}

// A choice is one value of a facet. Query picks it or, if it is Picked, drops it.
type choice struct {
	Label, Query string
	Count        int
	Picked       bool
}

// First returns the choices that are always shown.
func (f facet) First() []choice { return f.Choices[:min(len(f.Choices), 7)] }

// Rest returns the choices behind "more".
func (f facet) Rest() []choice { return f.Choices[len(f.First()):] }

func (f *facet) add(a asking, value, label string, count int) {
	c := choice{Label: label, Query: a.With(f.Name, value), Count: count, Picked: strings.EqualFold(a.Get(f.Name), value)}
	if c.Picked {
		c.Query = a.With(f.Name, "")
	}
	f.Choices = append(f.Choices, c)
}

func facetOf[T cmp.Ordered](a asking, name string, counts []search.Count[T], label func(string) string) facet {
	f := facet{Name: name}
	for _, c := range counts {
		if value := fmt.Sprint(c.Value); label == nil {
			f.add(a, value, value, c.Count)
		} else {
			f.add(a, value, label(value), c.Count)
		}
	}
	return f
}

func searchPage(v *visit) error {
	a := v.asking()
	f, err := v.find(a, pageLength, withFacets)
	if err != nil {
		return err
	}
	table, err := v.Table(v.ctx)
	if err != nil {
		return err
	}
	corpora := facet{Name: "corpus"}
	for _, c := range f.Corpora {
		corpora.add(a, strconv.FormatInt(c.Code, 10), v.corpusName(c.Corpus), c.Count)
	}
	page := struct {
		*found
		Filters []facet
		Picked  []choice
	}{found: f, Filters: []facet{
		facetOf(a, "site", f.Facets.Sites, nil), corpora, facetOf(a, "lang", f.Facets.Languages, v.LanguageName),
		facetOf(a, "year", f.Facets.Years, nil), facetOf(a, "keyword", f.Facets.Keywords, nil),
	}}
	for _, key := range filters {
		if a.Get(key) != "" {
			page.Picked = append(page.Picked, choice{Label: v.pickName(table, a, key), Query: a.With(key, "")})
		}
	}
	return render(v, "search", page)
}

func (v *visit) corpusName(c *portal.Corpus) string {
	return c.Label(v.Lang()) + " (" + v.MemberOf(c.Base).Title + ")"
}

// pickName words a filter that is in force.
func (v *visit) pickName(table *portal.Table, a asking, key string) string {
	switch code := a.number(key); key {
	case "lang":
		return v.LanguageName(a.Get(key))
	case "member":
		if m, err := v.Member(code); err == nil {
			return m.Title
		}
	case "corpus":
		for c := range table.Corpora {
			if c.Code == code {
				return v.corpusName(c)
			}
		}
	case "term":
		for k := range table.Keywords {
			if k.Code == code {
				return k.Label(v.Lang())
			}
		}
	}
	return a.Get(key)
}

// A card is a member with its base.
type card struct {
	*portal.Member
	Base *portal.Base
}

type group struct {
	Title string
	Cards []card
}

func membersPage(v *visit) error {
	table, err := v.Table(v.ctx)
	if err != nil {
		return err
	}
	var page struct {
		Groups                    []group
		ByLanguage, HasCategories bool
	}
	page.HasCategories = slices.ContainsFunc(v.Members, func(m *portal.Member) bool { return m.Category != "" })
	page.ByLanguage = !page.HasCategories || v.r.URL.Query().Get("by") == "language"
	groups := map[string][]card{}
	for i, m := range v.Members {
		title := m.Category
		if page.ByLanguage {
			title = v.LanguageName(cmp.Or(m.Language, table.Bases[i].Language()))
		}
		groups[title] = append(groups[title], card{m, table.Bases[i]})
	}
	for _, title := range slices.SortedFunc(maps.Keys(groups), v.alphabet().CompareString) {
		page.Groups = append(page.Groups, group{title, groups[title]})
	}
	if len(page.Groups) > 0 && page.Groups[0].Title == "" {
		page.Groups = append(page.Groups[1:], page.Groups[0])
	}
	return render(v, "members", page)
}

func (v *visit) alphabet() *collate.Collator { return collate.New(language.Make(v.Lang())) }

func (v *visit) id() int64 {
	id, _ := strconv.ParseInt(v.r.PathValue("id"), 10, 64) // 0 names nothing
	return id
}

func memberPage(v *visit) error {
	m, err := v.Member(v.id())
	if err != nil {
		return err
	}
	table, err := v.Table(v.ctx)
	if err != nil {
		return err
	}
	page := struct {
		card
		Stats portal.Stats
		Peak  int // the most entries in a year
		Hits  []*portal.Hit
	}{card: card{m, table.Bases[slices.Index(v.Members, m)]}}
	page.Stats = page.Base.Stats()
	for _, year := range page.Stats.Years {
		page.Peak = max(page.Peak, year.Count)
	}
	if page.Hits, err = v.Latest(v.ctx, m, boxLength); err != nil {
		return err
	}
	return render(v, "member", page)
}

func icon(v *visit) error {
	m, err := v.Member(v.id())
	if err != nil {
		return err
	}
	found, err := v.Icon(v.ctx, m)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Security-Policy", site.ImagePolicy)
	return v.sendBytes(found.Type, found.Data)
}

// byLabel sorts by keys, since collating a pair takes far longer than comparing theirs.
func (v *visit) byLabel(keywords []*portal.Keyword) []*portal.Keyword {
	alphabet, buffer, keys := v.alphabet(), new(collate.Buffer), make(map[*portal.Keyword][]byte, len(keywords))
	for _, k := range keywords {
		keys[k] = alphabet.KeyFromString(buffer, k.Label(v.Lang()))
	}
	return slices.SortedFunc(slices.Values(keywords), func(a, b *portal.Keyword) int { return bytes.Compare(keys[a], keys[b]) })
}

func thesaurusPage(v *visit) error {
	table, err := v.Table(v.ctx)
	if err != nil {
		return err
	}
	code := v.id()
	for t := range table.Thesauri {
		if t.Code != code {
			continue
		}
		const length = 300
		a, keywords := asking{"page": {v.r.URL.Query().Get("page")}}, v.byLabel(t.Keywords)
		keywords = keywords[min((a.Page()-1)*length, len(keywords)):]
		return render(v, "thesaurus", struct {
			*found
			Thesaurus *portal.Thesaurus
			Member    *portal.Member
			Keywords  []*portal.Keyword
		}{paged(&portal.Results{Total: len(t.Keywords)}, a, length), t, v.MemberOf(t.Base), keywords[:min(length, len(keywords))]})
	}
	return fault.NotFound.Errorf("no such thesaurus")
}
