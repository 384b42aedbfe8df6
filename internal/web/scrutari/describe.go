package scrutari

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// ScrutariJs writes what it gets into its page as HTML, and members are not to
// be trusted: so every text goes through text, and every address through address.
func text(plain string) string { return html.EscapeString(plain) }

func address(link string) string {
	if !uri.IsWeb(link) {
		return ""
	}
	return strings.ReplaceAll(uri.Encode(link), "'", "%27")
}

type stats struct {
	Bases      *int            `json:"base,omitempty"`
	Corpora    *int            `json:"corpus,omitempty"`
	Thesauri   *int            `json:"thesaurus,omitempty"`
	Fiches     int             `json:"fiche"`
	Keywords   int             `json:"motcle"`
	Links      int             `json:"indexation"`
	ByLanguage []languageCount `json:"langArray"`
}

type languageCount struct {
	Language string `json:"lang"`
	Fiches   int    `json:"fiche"`
}

func statsOf(s portal.Stats) *stats {
	all := &stats{Fiches: s.Entries, Keywords: s.Keywords, Links: s.Links, ByLanguage: []languageCount{}}
	for _, l := range s.Languages {
		all.ByLanguage = append(all.ByLanguage, languageCount{l.Value, l.Count})
	}
	return all
}

// statsOfBases counts every keyword, whether or not it is used.
func statsOfBases(bases ...*portal.Base) *stats {
	s := statsOf(portal.Sum(bases))
	s.Corpora, s.Thesauri, s.Keywords = new(0), new(0), 0
	for _, b := range bases {
		*s.Corpora += len(b.Corpora)
		*s.Thesauri += len(b.Thesauri)
		for _, t := range b.Thesauri {
			s.Keywords += len(t.Keywords)
		}
	}
	return s
}

type attrMap map[string][]string

func attrMapOf(attributes []feed.Attribute) attrMap {
	m := attrMap{}
	for _, a := range attributes {
		for _, value := range a.Values {
			m[text(a.Name)] = append(m[text(a.Name)], cmp.Or(address(value), text(value)))
		}
	}
	return m
}

type base struct {
	Code       int64             `json:"codebase"`
	SourceName string            `json:"sourcename"`
	Authority  string            `json:"authority"`
	Name       string            `json:"basename"`
	Title      string            `json:"title"`
	Icon       string            `json:"baseicon,omitempty"`
	Corpora    []int64           `json:"codecorpusArray"`
	Thesauri   []int64           `json:"codethesaurusArray"`
	Phrases    map[string]string `json:"phraseMap"`
	Attributes attrMap           `json:"attrMap"`
	Stats      *stats            `json:"stats,omitempty"`
}

func (c *call) icon(m *portal.Member) string {
	if !m.HasIcon {
		return ""
	}
	return address(c.IconURL(m))
}

func (c *call) bases(withStats bool) []base {
	all := []base{}
	for i, b := range c.Table.Bases {
		m := c.Portal.Members[i]
		item := base{
			Code: b.Code, SourceName: "member-" + code(b.Code), Authority: text(b.Authority), Name: text(b.Name),
			Title: text(cmp.Or(b.Title.In(c.language), m.Title)), Icon: c.icon(m),
			Corpora: []int64{}, Thesauri: []int64{}, Attributes: attrMapOf(b.Attributes),
		}
		item.Phrases = map[string]string{"title": item.Title, "longtitle": cmp.Or(text(cmp.Or(b.LongTitle.In(c.language), m.Description)), item.Title)}
		for _, corpus := range b.Corpora {
			item.Corpora = append(item.Corpora, corpus.Code)
		}
		for _, t := range b.Thesauri {
			item.Thesauri = append(item.Thesauri, t.Code)
		}
		if withStats {
			item.Stats = statsOfBases(b)
		}
		all = append(all, item)
	}
	return all
}

type corpus struct {
	Code        int64             `json:"codecorpus"`
	Base        int64             `json:"codebase"`
	Name        string            `json:"corpusname"`
	Title       string            `json:"title"`
	Complements int               `json:"complementCount"`
	Phrases     map[string]string `json:"phraseMap"`
	Stats       *stats            `json:"stats,omitempty"`
}

func (c *call) corpora(withStats bool) []corpus {
	all := []corpus{}
	for own := range c.Table.Corpora {
		item := corpus{Code: own.Code, Base: own.Base.Code, Name: text(own.Name), Title: text(own.Label(c.language)), Complements: len(own.Complements)}
		if !own.Base.IsCatalogue {
			item.Title = text(c.Portal.MemberOf(own.Base).Title)
		}
		item.Phrases = map[string]string{"title": item.Title, "fiche": text(own.FicheTitle.In(c.language))}
		for i, labels := range own.Complements {
			item.Phrases["complement_"+strconv.Itoa(i+1)] = text(labels.In(c.language))
		}
		if withStats {
			item.Stats = statsOf(own.Stats())
		}
		all = append(all, item)
	}
	return all
}

type thesaurus struct {
	Code    int64             `json:"codethesaurus"`
	Base    int64             `json:"codebase"`
	Name    string            `json:"thesaurusname"`
	Title   string            `json:"title"`
	Phrases map[string]string `json:"phraseMap"`
	Stats   *stats            `json:"stats,omitempty"`
}

func (c *call) thesauri(withStats bool) []thesaurus {
	all := []thesaurus{}
	for t := range c.Table.Thesauri {
		item := thesaurus{Code: t.Code, Base: t.Base.Code, Name: text(t.Name), Title: text(t.Label(c.language))}
		item.Phrases = map[string]string{"title": item.Title}
		if withStats {
			item.Stats = statsOf(t.Stats())
			item.Stats.Keywords = len(t.Keywords)
		}
		all = append(all, item)
	}
	return all
}

// A category is the members to which the owner gave one, with all their corpora.
type category struct {
	Rank       int               `json:"rank"`
	Name       string            `json:"name"`
	Title      string            `json:"title"`
	Phrases    map[string]string `json:"phraseMap"`
	Attributes attrMap           `json:"attrMap"`
	Corpora    []int64           `json:"codecorpusArray"`
	Stats      *stats            `json:"stats,omitempty"`

	bases []*portal.Base
}

// categoryName is a name that can stand in a list and in a page's ids.
func categoryName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, "-"), "_default")
}

// categories is empty unless some member has one. Those that have none come last.
func (c *call) categories(withStats bool) []category {
	all := []category{}
	if !slices.ContainsFunc(c.Portal.Members, func(m *portal.Member) bool { return m.Category != "" }) {
		return all
	}
	for i, m := range c.Portal.Members {
		name := categoryName(m.Category)
		at := slices.IndexFunc(all, func(g category) bool { return g.Name == name })
		if at < 0 {
			title := text(cmp.Or(m.Category, c.Portal.Title))
			at, all = len(all), append(all, category{Name: name, Title: title, Phrases: map[string]string{"title": title}, Attributes: attrMap{}, Corpora: []int64{}})
		}
		all[at].bases = append(all[at].bases, c.Table.Bases[i])
		for _, corpus := range c.Table.Bases[i].Corpora {
			all[at].Corpora = append(all[at].Corpora, corpus.Code)
		}
	}
	slices.SortFunc(all, func(a, b category) int {
		return cmp.Or(strings.Count(a.Name, "_")-strings.Count(b.Name, "_"), strings.Compare(a.Name, b.Name))
	})
	for i := range all {
		if all[i].Rank = i + 1; withStats {
			all[i].Stats = statsOfBases(all[i].bases...)
		}
	}
	return all
}

type engineInfo struct {
	Metadata   *metadata            `json:"metadata,omitempty"`
	Bases      map[string]base      `json:"baseMap,omitzero"`
	Corpora    map[string]corpus    `json:"corpusMap,omitzero"`
	Thesauri   map[string]thesaurus `json:"thesaurusMap,omitzero"`
	Categories map[string]category  `json:"categoryMap,omitempty"`
	Stats      *stats               `json:"stats,omitempty"`
	Languages  map[string]string    `json:"langMap,omitzero"`
	Attributes *attributeGroups     `json:"attributes,omitempty"`
}

type metadata struct {
	Title      string  `json:"title"`
	Attributes attrMap `json:"attrMap"`
}

type attributeGroups struct {
	Primary   []attribute `json:"primary"`
	Secondary []attribute `json:"secondary"`
}

type attribute struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Type  string `json:"type"`
}

const authorsAttr = "sct:authors"

func (c *call) engineInfo(parts []string) *engineInfo {
	wants := func(part string) bool { return slices.Contains(parts, part) || slices.Contains(parts, "all") }
	info, withStats := new(engineInfo), wants("stats")
	if wants("metadata") {
		info.Metadata = &metadata{text(c.Portal.Title), attrMap{}}
	}
	if wants("base") {
		info.Bases = keyed(c.bases(withStats), func(b base) string { return "code_" + code(b.Code) })
	}
	if wants("corpus") {
		info.Corpora = keyed(c.corpora(withStats), func(c corpus) string { return "code_" + code(c.Code) })
		info.Categories = keyed(c.categories(withStats), func(c category) string { return c.Name })
	}
	if wants("thesaurus") {
		info.Thesauri = keyed(c.thesauri(withStats), func(t thesaurus) string { return "code_" + code(t.Code) })
	}
	whole := statsOfBases(c.Table.Bases...)
	if whole.Bases = new(len(c.Table.Bases)); withStats {
		info.Stats = whole
	}
	if wants("lang") {
		info.Languages = map[string]string{}
		for _, l := range whole.ByLanguage {
			info.Languages[l.Language] = c.LanguageName(l.Language, c.language)
		}
	}
	if wants("attributes") {
		title := map[bool]string{true: "Auteurs", false: "Authors"}[c.language == "fr"]
		info.Attributes = &attributeGroups{Primary: []attribute{{authorsAttr, title, "list"}}, Secondary: []attribute{}}
	}
	return info
}

func keyed[T any](all []T, key func(T) string) map[string]T {
	m := make(map[string]T, len(all))
	for _, item := range all {
		m[key(item)] = item
	}
	return m
}
