package portal_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

type fiche struct {
	Code        int64 `json:"codefiche"`
	Titre, Href string
	Year        int
	MTitre      json.RawMessage
	Keywords    []int64 `json:"codemotcleArray"`
}

type stats struct {
	Fiche, Motcle, Indexation int
	LangArray                 []struct {
		Lang  string
		Fiche int
	}
}

type described struct {
	CodeBase, CodeCorpus, CodeThesaurus int64
	Title, Name                         string
	PhraseMap                           map[string]string
	Stats                               *stats
}

type scrutariReply struct {
	Error      *struct{ Key, Parameter string }
	Warnings   []struct{ Parameter string }
	EngineInfo struct {
		BaseMap, CorpusMap, CategoryMap map[string]described
		Stats                           stats
		LangMap                         map[string]string
	}
	BaseArray, CorpusArray, ThesaurusArray, CategoryArray []described
	FicheArray                                            []fiche
	MotcleArray                                           []struct{ CodeMotcle int64 }
	Features                                              []struct {
		ID       int64
		Geometry struct{ Coordinates []float64 }
	}
	FicheSearchResult struct {
		SearchMeta *struct {
			Q, QID                                string
			FicheCount, FicheMaximum, MotcleCount int
			ReportArray                           json.RawMessage
		}
		FicheGroupType  string
		FicheGroupArray []struct {
			FicheCount int
			Category   described
			FicheArray []fiche
		}
		MotcleArray json.RawMessage
	}
}

// scrutari asks with pairs of names and values.
func (n *network) scrutari(kind string, pairs ...string) scrutariReply {
	n.t.Helper()
	params := url.Values{"type": {kind}, "version": {"3"}}
	for i := 0; i < len(pairs); i += 2 {
		params.Add(pairs[i], pairs[i+1])
	}
	return decode[scrutariReply](n, "json?"+params.Encode())
}

// found returns the last parts of the links of a reply's fiches, sorted, or its error.
func (r scrutariReply) found() string {
	if r.Error != nil {
		return r.Error.Parameter + " " + r.Error.Key
	}
	fiches := r.FicheArray
	for _, g := range r.FicheSearchResult.FicheGroupArray {
		fiches = append(fiches, g.FicheArray...)
	}
	var names []string
	for _, f := range fiches {
		name, _, _ := strings.Cut(f.Href[strings.LastIndex(f.Href, "/")+1:], "?")
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func titled(all []described, title string) described {
	return all[slices.IndexFunc(all, func(d described) bool { return d.Title == title })]
}

func testScrutariDescribes(t *testing.T, n *network) {
	engine := n.scrutari("engine", "info", "all", "lang", "fr").EngineInfo
	eau := engine.BaseMap[fmt.Sprint("code_", n.members["/eau.xml"])]
	same(t, "engine", []any{len(engine.BaseMap), len(engine.CorpusMap), engine.CategoryMap == nil, engine.Stats.Fiche, engine.LangMap["en"]},
		[]any{5, 6, true, entries + 1, "Anglais"})
	same(t, "base", fmt.Sprint(eau.Title, *eau.Stats), "Réseau de l’eau{3 2 2 [{fr 3}]}")
	same(t, "no stats", n.scrutari("engine", "info", "base").EngineInfo.BaseMap[fmt.Sprint("code_", eau.CodeBase)].Stats == nil, true)
	guides := titled(n.scrutari("corpus", "lang", "en").CorpusArray, "Handbooks")
	same(t, "corpus", fmt.Sprint(guides.PhraseMap["complement_1"], *guides.Stats), "Pays{2 1 2 [{fr 2}]}")
	themes := titled(n.scrutari("thesaurus").ThesaurusArray, "Thèmes")
	same(t, "thesaurus", fmt.Sprint(*themes.Stats), "{2 2 2 [{fr 2}]}")
	same(t, "keywords", len(n.scrutari("motcle", "thesauruslist", fmt.Sprint(themes.CodeThesaurus)).MotcleArray), 2)
	same(t, "CORS", n.ask("json?type=base").header.Get("Access-Control-Allow-Origin"), "*")
	same(t, "unknown type", n.scrutari("tea").found(), "type unknownParameterValue")
	same(t, "no info", n.scrutari("engine").found(), "info missingParameter")
	same(t, "warning", n.scrutari("fiche", "limit", "x", "warnings", "1").Warnings[0].Parameter, "limit")
}

func testScrutariSearches(t *testing.T, n *network) {
	eau, sols := fmt.Sprint(n.members["/eau.xml"]), fmt.Sprint(n.members["/sols.xml"])
	notes := fmt.Sprint(titled(n.scrutari("corpus").CorpusArray, "notes").CodeCorpus)
	for _, tt := range []struct {
		want   string
		params []string
	}{
		{"irrigation", []string{"q", "IRRIG"}},
		{"", []string{"q", "irrig", "wildchar", "none"}},
		{"", []string{"q", `"irrig"`}},
		{"agri", []string{"q", "*culture"}},
		{"agri", []string{"q", "ricul", "wildchar", "both"}},
		{"irrigation", []string{"q", `"eau pot*"`}},
		{"puits", []string{"q", "burkina sahel"}},
		{"agri irrigation puits", []string{"q", "burkina potable", "q-mode", "union"}},
		{"agri", []string{"q", "titre:burkina", "q-mode", "operation"}},
		{"puits", []string{"q", "supplement:burkina", "q-mode", "operation"}},
		{"puits", []string{"q", "soustitre:creus && doc:format:illustre", "q-mode", "operation"}},
		{"irrigation", []string{"q", `motcle:water && !sct:authors:"Atelier Exemple"`, "q-mode", "operation"}},
		{"agri puits", []string{"q", "(sahel || agri) && burkina", "q-mode", "operation"}},
		{"a irrigation puits", []string{"q", "water", "baselist", eau + "," + sols}},
		{"a agri", []string{"q", "burkina soil", "q-mode", "union", "baselist", sols, "corpuslist", notes}},
		{"puits", []string{"q", "burkina", "baselist", eau, "corpuslist", "!" + notes}},
		{"irrigation puits", []string{"q", "water", "langlist", "fr"}},
		{"a puits", []string{"q", "water", "flt-date", "2014"}},
		{"a irrigation", []string{"q", "water", "flt-date", "2013/2014-04||2019"}},
		{"irrigation", []string{"q", "water", "flt", "motcle:/eau.example/docs/themes/w && !date:2014"}},
		{"irrigation puits", []string{"q", "water", "flt", "thesaurus:" + eau + "/themes"}},
		{"puits", []string{"q", "water", "flt", `doc:format:"livret illustré"`, "flt", "add:d-1,f-5"}},
		{"q missingParameter", nil},
		{"q _ error.empty.parametervalue", []string{"q", ""}},
		{"q _ error.wrong.unclosedquote", []string{"q", `"eau`}},
		{"q _ error.wrong.unexpectedspace", []string{"q", "eau potable", "q-mode", "operation"}},
		{"q _ error.wrong.missingword", []string{"q", "eau &&", "q-mode", "operation"}},
		{"q _ error.unknown.scope", []string{"q", "corps:eau", "q-mode", "operation"}},
		{"q _ error.wrong.operationsyntax", []string{"q", strings.Repeat("(", 500), "q-mode", "operation"}},
		{"flt-date _ error.wrong.operand_date", []string{"q", "eau", "flt-date", "soon"}},
		{"qid _ error.unknown.fichesearchresult", []string{"qid", "2019-0402"}},
	} {
		same(t, fmt.Sprint(tt.params), n.scrutari("q-fiche", tt.params...).found(), tt.want)
	}

	wells := n.scrutari("q-fiche", "q", "puits water").FicheSearchResult
	f := wells.FicheGroupArray[0].FicheArray[0]
	same(t, "fiche", []any{string(f.MTitre), f.Year, len(f.Keywords), wells.SearchMeta.Q}, []any{`["Les ",{"s":"puits"}," du Sahel"]`, 2014, 1, "puits* && water*"})
	same(t, "keyword", strings.Contains(string(wells.MotcleArray), `"mlabelArray":[{"lang":"en","mvalue":[{"s":"Water"}]}]`), true)
	same(t, "a safe address", n.scrutari("fiche", "flt-date", "2019").FicheArray[0].Href, "https://eau.example/irrigation?a=%27b%27")
	same(t, "report", string(n.scrutari("q-fiche", "q", "sahel potabla").FicheSearchResult.SearchMeta.ReportArray),
		`[{"text":"sahel","canonicalArray":[{"canonical":"sahel*","langreportArray":[{"lang":"fr","ficheCount":1}]}],"neighbourArray":[]},`+
			`{"text":"potabla","canonicalArray":[],"neighbourArray":[{"neighbour":"potable","langArray":["fr"]}]}]`)

	located := n.scrutari("geojson").Features
	same(t, "geojson", fmt.Sprint(located), fmt.Sprintf("[{%d {[-1.5 12.5]}}]", f.Code))
	same(t, "chosen fields", n.scrutari("fiche", "fichelist", fmt.Sprint(f.Code), "fichefields", "titre").FicheArray, []fiche{{Titre: "Les puits du Sahel"}})
	same(t, "random", len(n.scrutari("fiche", "random", "2", "flt", "add:d-10,f-30").FicheArray), 2)
}

// testScrutariPages makes the calls of ScrutariJs, on a portal with categories.
func testScrutariPages(t *testing.T, n *network) {
	n.edit(func(p *store.Portal) {
		p.Members = map[int64]store.MemberSettings{n.members["/eau.xml"]: {Category: "Fonds documentaires"}}
	})
	defer n.edit(func(p *store.Portal) { p.Members = nil })
	groups := func(r scrutariReply) (spelled string) {
		for _, g := range r.FicheSearchResult.FicheGroupArray {
			spelled += fmt.Sprintf("%s %d/%d ", g.Category.Name, len(g.FicheArray), g.FicheCount)
		}
		return spelled
	}
	first := n.scrutari("q-fiche", "q", "water", "q-mode", "intersection", "wildchar", "end", "start", "1", "limit", "20", "starttype", "in_all", "flt-date", "")
	same(t, "first page", groups(first), "fonds-documentaires 2/2 _default 20/29 ")
	id := first.FicheSearchResult.SearchMeta.QID
	same(t, "the id's letters", regexp.MustCompile(`^[A-Za-z0-9-]+$`).MatchString(id), true)

	next := n.scrutari("q-fiche", "qid", id, "start", "21", "limit", "20", "starttype", "in:_default", "insert", "-searchmeta,-motclearray")
	same(t, "next page", []any{groups(next), next.FicheSearchResult.SearchMeta == nil}, []any{"_default 9/29 ", true})
	same(t, "through all groups", groups(n.scrutari("q-fiche", "qid", id, "start", "2", "limit", "3")), "fonds-documentaires 1/2 _default 2/29 ")
	same(t, "within results", n.scrutari("q-fiche", "q", "burkina", "flt-qid", id).found(), "puits")
	same(t, "a category", n.scrutari("q-fiche", "q", "water", "categorylist", "fonds-documentaires").found(), "irrigation puits")
	same(t, "export", strings.Count(n.get("export/result_"+id+"_fr.csv"), "\n"), 1+31)
	same(t, "feed", len(n.valid("feed/fiches_fr.atom?all=2026-01-01&qid="+id).Entries), 31)
}
