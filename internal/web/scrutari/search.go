package scrutari

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

type searchResult struct {
	Meta      *searchMeta  `json:"searchMeta,omitempty"`
	GroupType string       `json:"ficheGroupType"`
	Groups    []ficheGroup `json:"ficheGroupArray"`
	Keywords  []motcle     `json:"motcleArray,omitzero"`
}

type ficheGroup struct {
	Count    int       `json:"ficheCount"`
	Category *category `json:"category,omitempty"`
	Fiches   []fiche   `json:"ficheArray"`
}

type searchMeta struct {
	Query    string                `json:"q"`
	ID       string                `json:"qId"`
	Language string                `json:"lang"`
	Count    int                   `json:"ficheCount"`
	Maximum  int                   `json:"ficheMaximum"`
	Keywords int                   `json:"motcleCount"`
	Options  map[string]listOption `json:"options"`
	Reports  []report              `json:"reportArray"`
}

type listOption struct {
	Exclude bool `json:"exclude"`
	// Values are numbers where they are codes, and otherwise strings.
	Values []json.RawMessage `json:"array"`
}

// A report tells, of a search that found nothing, what one term alone would find.
type report struct {
	Text       string      `json:"text"`
	Canonicals []canonical `json:"canonicalArray"`
	Neighbours []neighbour `json:"neighbourArray"`
}

type canonical struct {
	Word      string           `json:"canonical"`
	Languages []languageReport `json:"langreportArray"`
}

type languageReport struct {
	Language string `json:"lang"`
	Count    int    `json:"ficheCount"`
}

type neighbour struct {
	Word      string   `json:"neighbour"`
	Languages []string `json:"langArray"`
}

type feature struct {
	Type     string `json:"type"`
	ID       int64  `json:"id"`
	Geometry struct {
		Type        string     `json:"type"`
		Coordinates [2]float64 `json:"coordinates"`
	} `json:"geometry"`
	Properties fiche `json:"properties"`
}

func (c *call) rank(s *selection, also ...search.Query) (*portal.Ranking, error) {
	ranking, err := c.Portal.Rank(c.ctx, c.Table, portal.Search{Also: append(s.query(), also...), ByDate: s.words == nil})
	if s.byDate { // Relevance separates equal dates. No date is the earliest, so it comes last.
		slices.SortStableFunc(ranking.Records, func(a, b *portal.Record) int { return cmp.Compare(b.Stated, a.Stated) })
	}
	return ranking, err
}

// Reopen returns all that the search with an id finds, or for "" every fiche.
func (e *Engine) Reopen(ctx context.Context, id string) ([]*portal.Record, error) {
	c := &call{Engine: e, ctx: ctx, params: url.Values{"qid": {id}}}
	s, err := c.ownSelection()
	if errors.As(err, new(*Fault)) {
		return nil, fault.NotFound.Errorf("no such search")
	} else if err != nil {
		return nil, err
	}
	ranking, err := c.rank(s)
	return ranking.Records, err
}

func (c *call) searchFiches(reply *Reply) error {
	s, err := c.ownSelection()
	switch {
	case err != nil:
		return err
	case s.words == nil && s.params.Has("q"):
		return &Fault{Key: emptyQuery, Parameter: "q"}
	case s.words == nil && c.params.Get("qid") == "":
		return &Fault{Key: missingParameter, Parameter: "q"}
	}
	ranking, err := c.rank(s)
	if err != nil {
		return err
	}
	marking, keywords := c.matchedKeywords(ranking, s)
	reply.Result = &searchResult{GroupType: "none"}
	if err := c.group(reply.Result, ranking.Records, marking); err != nil {
		return err
	}
	reply.Result.Meta, reply.Result.Keywords, err = c.extras(reply, s, ranking, keywords)
	return err
}

// extras returns the parts that insert may leave out, and adds the one that it may ask for.
func (c *call) extras(reply *Reply, s *selection, ranking *portal.Ranking, keywords []motcle) (meta *searchMeta, _ []motcle, err error) {
	if c.inserts("engineinfo") {
		reply.Engine = c.engineInfo([]string{"all"})
	}
	if !c.inserts("-searchmeta") {
		meta, err = c.meta(s, len(ranking.Records), len(keywords))
	}
	if c.inserts("-motclearray") {
		keywords = nil
	}
	return meta, keywords, err
}

// group fills in the groups of a result: one, or one for each category with a fiche.
func (c *call) group(result *searchResult, records []*portal.Record, m *marking) error {
	groups, members := []*category{nil}, [][]*portal.Record{records}
	if categories := c.categories(false); len(categories) > 0 {
		result.GroupType, groups, members = "category", nil, nil
		for i := range categories {
			groups = append(groups, &categories[i])
			members = append(members, slices.DeleteFunc(slices.Clone(records), func(r *portal.Record) bool {
				return !slices.Contains(categories[i].bases, r.Corpus.Base)
			}))
		}
	}
	starting := c.params.Get("starttype")
	only, isOnly := strings.CutPrefix(starting, "in:")
	if !isOnly {
		starting = c.option(c.params, "starttype", "global", "in_all")
	}
	shown := map[*portal.Record]bool{}
	for _, r := range window(c, slices.Concat(members...)) {
		shown[r] = true
	}
	result.Groups = []ficheGroup{}
	for i, own := range members {
		if len(own) == 0 || isOnly && groups[i] != nil && groups[i].Name != only {
			continue
		}
		count := len(own)
		if starting == "in_all" || isOnly {
			own = window(c, own)
		} else {
			own = slices.DeleteFunc(slices.Clone(own), func(r *portal.Record) bool { return !shown[r] })
		}
		fiches, err := c.fiches(own, m)
		if err != nil {
			return err
		}
		result.Groups = append(result.Groups, ficheGroup{count, groups[i], fiches})
	}
	return nil
}

func (c *call) meta(s *selection, count, keywords int) (*searchMeta, error) {
	meta := &searchMeta{
		ID: searchID(s.params), Language: text(c.language), Count: count, Maximum: c.Table.Len(), Keywords: keywords,
		Options: map[string]listOption{}, Reports: []report{},
	}
	if s.listed != nil {
		meta.Maximum = 0
		for _, b := range c.Table.Bases {
			for _, r := range b.Records {
				if s.listed(r) {
					meta.Maximum++
				}
			}
		}
	}
	for _, name := range selecting {
		if chosen := s.lists[name]; len(chosen.values) > 0 {
			meta.Options[name] = optionOf(chosen)
		}
	}
	if s.words == nil {
		return meta, nil
	}
	// It keeps its quotes and operators, which the client looks for.
	meta.Query = strings.NewReplacer("<", " ", ">", " ").Replace(s.words.spelling)
	const mostReports = 8
	for i := 0; count == 0 && i < min(len(s.words.terms), mostReports); i++ {
		r, err := c.report(s.words.terms[i])
		if err != nil {
			return nil, err
		}
		meta.Reports = append(meta.Reports, r)
	}
	return meta, nil
}

func optionOf(chosen choice) listOption {
	option := listOption{Exclude: chosen.exclude}
	for _, value := range chosen.values {
		spelling, _ := json.Marshal(text(value)) // a string always encodes
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			spelling = []byte(code(n))
		}
		option.Values = append(option.Values, spelling)
	}
	return option
}

func (c *call) report(t term) (report, error) {
	r := report{Text: text(t.typed), Canonicals: []canonical{}, Neighbours: []neighbour{}}
	alone, err := c.Portal.Search(c.ctx, portal.Search{Also: []search.Query{t.Text}, ByDate: true, Limit: 1, Facets: true})
	if err != nil {
		return r, err
	}
	if alone.Total > 0 {
		found := canonical{Word: text(t.Words)}
		for _, l := range alone.Facets.Languages {
			found.Languages = append(found.Languages, languageReport{l.Value, l.Count})
		}
		r.Canonicals = append(r.Canonicals, found)
		return r, nil
	}
	nearest, err := c.Portal.Search(c.ctx, portal.Search{Text: `"` + strings.ReplaceAll(t.Words, "*", "") + `"`, ByDate: true, Limit: 1, Facets: true})
	if err != nil {
		return r, err
	}
	for _, word := range nearest.Near {
		uses, err := c.Portal.Search(c.ctx, portal.Search{Text: word, ByDate: true, Limit: 1, Facets: true})
		if err != nil {
			return r, err
		}
		near := neighbour{Word: text(strings.Trim(word, `"`)), Languages: []string{}}
		for _, l := range uses.Facets.Languages {
			near.Languages = append(near.Languages, l.Value)
		}
		r.Neighbours = append(r.Neighbours, near)
	}
	return r, nil
}

func (c *call) listFiches(reply *Reply) (err error) {
	records, err := c.chosenFiches()
	if err != nil {
		return err
	}
	if n := c.number("random", 0); n != 0 {
		c.Fleeting()
		rand.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		if n > 0 {
			records = records[:min(n, len(records))]
		}
	}
	records = window(c, records)
	if reply.Fiches, err = c.fiches(records, nil); err != nil || !c.inserts("motclearray") {
		return err
	}
	reply.Keywords = []motcle{}
	seen := map[*portal.Keyword]bool{}
	for _, r := range records {
		for _, k := range r.Keywords {
			if !seen[k] {
				seen[k], reply.Keywords = true, append(reply.Keywords, c.plainMotcle(k))
			}
		}
	}
	return nil
}

func (c *call) chosenFiches() (records []*portal.Record, err error) {
	if codes := list(c.params.Get("fichelist")); len(codes) > 0 {
		for _, spelling := range codes {
			id, _ := strconv.ParseInt(spelling, 10, 64) // 0 names nothing
			if r := c.Table.Record(id); r == nil {
				c.warn(unknownValue, "fichelist", spelling)
			} else if !slices.Contains(records, r) {
				records = append(records, r)
			}
		}
		return records, nil
	}
	s, err := c.ownSelection()
	if err != nil {
		return nil, err
	}
	ranking, err := c.rank(s)
	return ranking.Records, err
}

func (c *call) locateFiches(reply *Reply) error {
	s, err := c.ownSelection()
	if err != nil {
		return err
	}
	ranking, err := c.rank(s, c.Table.Where(func(r *portal.Record) bool { return r.Located }))
	if err != nil {
		return err
	}
	marking, keywords := c.matchedKeywords(ranking, s)
	fiches, err := c.fiches(window(c, ranking.Records), marking)
	if err != nil {
		return err
	}
	reply.Type, reply.Features = "FeatureCollection", []feature{}
	for _, f := range fiches {
		if f.place != nil { // else it has just lost it
			point := feature{Type: "Feature", ID: f.id, Properties: f}
			point.Geometry.Type, point.Geometry.Coordinates = "Point", [2]float64{f.place.Longitude, f.place.Latitude}
			reply.Features = append(reply.Features, point)
		}
	}
	reply.Meta, reply.Keywords, err = c.extras(reply, s, ranking, keywords)
	return err
}
