// Package scrutari answers version 3 of the Scrutari JSON API from a portal, so
// that a ScrutariJs page can point at one. It only translates: the searching is
// done by the one engine.
package scrutari

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/portal"
)

// An Engine is a portal as Scrutari's clients see it.
type Engine struct {
	Portal *portal.Portal
	Table  *portal.Table
	Now    time.Time
	// IconURL returns the address of the icon of a member that has one.
	IconURL func(*portal.Member) string
	// LanguageName returns what one language is called in another.
	LanguageName func(code, in string) string
	// Admit may refuse to read so many fiches.
	Admit func(fiches int) error
	// Fleeting is called for an answer that chance or the clock may change.
	Fleeting func()
}

// A Reply is the answer to one request. An array that is not nil is written.
type Reply struct {
	Error    *Fault        `json:"error,omitempty"`
	Engine   *engineInfo   `json:"engineInfo,omitempty"`
	Bases    []base        `json:"baseArray,omitzero"`
	Corpora  []corpus      `json:"corpusArray,omitzero"`
	Thesauri []thesaurus   `json:"thesaurusArray,omitzero"`
	Groups   []category    `json:"categoryArray,omitzero"`
	Result   *searchResult `json:"ficheSearchResult,omitempty"`
	Fiches   []fiche       `json:"ficheArray,omitzero"`
	Type     string        `json:"type,omitempty"`
	Features []feature     `json:"features,omitzero"`
	Meta     *searchMeta   `json:"searchMeta,omitempty"`
	Keywords []motcle      `json:"motcleArray,omitzero"`
	Warnings []*Fault      `json:"warnings,omitzero"`
}

// A Fault is a parameter that is wrong. Clients read it only from a reply of status 200.
type Fault struct {
	Key       string `json:"key"`
	Parameter string `json:"parameter"`
	Value     string `json:"value,omitempty"`
}

func (f *Fault) Error() string { return f.Parameter + ": " + f.Key }

// The keys of faults: the wiki's for parameters, and those that the client words for a query.
const (
	missingParameter = "missingParameter"
	emptyParameter   = "emptyParameter"
	malformedValue   = "malformedParameterValue"
	unknownValue     = "unknownParameterValue"

	emptyQuery      = "_ error.empty.parametervalue"
	emptyToken      = "_ error.empty.searchtoken"
	unknownSearch   = "_ error.unknown.fichesearchresult"
	unknownAttr     = "_ error.unknown.attribute"
	unknownOperand  = "_ error.unknown.operandtype"
	unknownScope    = "_ error.unknown.scope"
	missingWord     = "_ error.wrong.missingword"
	wrongCharacter  = "_ error.wrong.notletterordigitcharacter"
	wrongAdd        = "_ error.wrong.operand_add"
	wrongDate       = "_ error.wrong.operand_date"
	wrongSyntax     = "_ error.wrong.operationsyntax"
	unclosedQuote   = "_ error.wrong.unclosedquote"
	unexpectedSpace = "_ error.wrong.unexpectedspace"
)

// A call is one request to an engine.
type call struct {
	*Engine
	ctx      context.Context
	params   url.Values
	language string
	warnings []*Fault
	// reopened counts the earlier searches that this one has drawn in.
	reopened int
	added    []int64 // once arrivals has sorted them
}

// Answer answers a request. An error is the server's; the client's is in the Reply.
func (e *Engine) Answer(ctx context.Context, params url.Values) (*Reply, error) {
	c := &call{Engine: e, ctx: ctx, params: params, language: cmp.Or(params.Get("lang"), params.Get("langui"), "en"), warnings: []*Fault{}}
	reply := new(Reply)
	err := c.answer(reply)
	if fault, ok := errors.AsType[*Fault](err); ok {
		reply, err = &Reply{Error: fault}, nil
	}
	if params.Get("warnings") == "1" {
		reply.Warnings = c.warnings
	}
	return reply, err
}

func (c *call) answer(reply *Reply) error {
	kind, err := c.required("type")
	if err != nil {
		return err
	}
	if version := c.params.Get("version"); version == "" {
		c.warn(missingParameter, "version", "")
	} else if version != "3" {
		c.warn(unknownValue, "version", version)
	}
	switch kind {
	case "engine":
		info, err := c.required("info")
		reply.Engine = c.engineInfo(list(info))
		return err
	case "base":
		reply.Bases = c.bases(true)
	case "corpus":
		reply.Corpora = c.corpora(true)
	case "thesaurus":
		reply.Thesauri = c.thesauri(true)
	case "category":
		reply.Groups = c.categories(true)
	case "q-fiche":
		return c.searchFiches(reply)
	case "fiche":
		return c.listFiches(reply)
	case "geojson":
		return c.locateFiches(reply)
	case "motcle":
		reply.Keywords = c.listKeywords()
	default:
		return &Fault{unknownValue, "type", text(kind)}
	}
	return nil
}

func (c *call) required(name string) (string, error) {
	switch value := strings.TrimSpace(c.params.Get(name)); {
	case !c.params.Has(name):
		return "", &Fault{Key: missingParameter, Parameter: name}
	case value == "":
		return "", &Fault{Key: emptyParameter, Parameter: name}
	default:
		return value, nil
	}
}

func (c *call) warn(key, parameter, value string) {
	if !slices.ContainsFunc(c.warnings, func(f *Fault) bool { return f.Parameter == parameter }) { // one for each is enough
		c.warnings = append(c.warnings, &Fault{key, parameter, text(value)})
	}
}

// option returns an optional parameter, whose default is the first of its values.
func (c *call) option(params url.Values, name string, values ...string) string {
	value := params.Get(name)
	if slices.Contains(values, value) {
		return value
	}
	if value != "" {
		c.warn(unknownValue, name, value)
	}
	return values[0]
}

// number returns an optional parameter, or unset.
func (c *call) number(name string, unset int) int {
	value := c.params.Get(name)
	n, err := strconv.Atoi(value)
	if err != nil {
		if value != "" {
			c.warn(malformedValue, name, value)
		}
		return unset
	}
	return n
}

// window returns the part of all that start and limit ask for.
func window[T any](c *call, all []T) []T {
	all = all[min(max(c.number("start", 1), 1)-1, len(all)):]
	if limit := c.number("limit", -1); limit >= 0 {
		return all[:min(limit, len(all))]
	}
	return all
}

func (c *call) inserts(part string) bool { return slices.Contains(list(c.params.Get("insert")), part) }

// list splits a parameter at its commas.
func list(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
}

func code(n int64) string { return strconv.FormatInt(n, 10) }
