package scrutari

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// marked is text in pieces: a string, or {"s": text} where it matched. The
// client escapes the second kind itself.
type marked search.Marked

func (m marked) MarshalJSON() ([]byte, error) {
	pieces := make([]any, len(m))
	for i, span := range m {
		if pieces[i] = text(span.Text); span.Hit {
			pieces[i] = map[string]string{"s": span.Text}
		}
	}
	return json.Marshal(pieces)
}

func (m marked) hasHit() bool {
	return slices.ContainsFunc(m, func(s search.Span) bool { return s.Hit })
}

type fiche struct {
	Code       int64   `json:"codefiche,omitzero"`
	Corpus     int64   `json:"codecorpus,omitzero"`
	Base       int64   `json:"codebase,omitzero"`
	Link       string  `json:"href,omitempty"`
	Title      string  `json:"titre,omitempty"`
	Subtitle   string  `json:"soustitre,omitempty"`
	Language   string  `json:"lang,omitempty"`
	Year       int     `json:"year,omitzero"`
	Icon       string  `json:"icon,omitempty"`
	Thumbnail  string  `json:"thumbnail,omitempty"`
	Keywords   []int64 `json:"codemotcleArray,omitzero"`
	Attributes attrMap `json:"attrMap,omitempty"`

	MarkedTitle       marked              `json:"mtitre,omitempty"`
	MarkedSubtitle    marked              `json:"msoustitre,omitempty"`
	MarkedComplements []complement        `json:"mcomplementArray,omitempty"`
	MarkedAttributes  map[string][]marked `json:"mattrMap,omitempty"`

	// These stay whichever fields are asked for.
	id    int64
	place *feed.Place
}

type complement struct {
	Number int    `json:"number"`
	Value  marked `json:"mvalue"`
}

func ficheOf(h *portal.Hit) *feed.Fiche { return cmp.Or(h.Fiche, new(feed.Fiche)) }

// A marking shows what a search found. Without one, all of a fiche's keywords are given.
type marking struct {
	search.Highlighter
	keywords map[*portal.Keyword]bool
}

// maxFiches bounds a list of a reply, which is made whole in memory and has no limit unless it is asked for.
const maxFiches = 50_000

// fiches reads the fiches of records.
func (c *call) fiches(records []*portal.Record, m *marking) ([]fiche, error) {
	if len(records) > maxFiches {
		return nil, fault.Invalid.Errorf("a reply may list at most %d fiches: ask for them in parts, with start and limit", maxFiches)
	}
	if err := c.Admit(len(records)); err != nil {
		return nil, err
	}
	all, fields := []fiche{}, list(strings.ToLower(c.params.Get("fichefields")))
	for h, err := range c.Portal.Hits(c.ctx, records) {
		if err != nil {
			return nil, err
		}
		f := c.fiche(h, m)
		if len(fields) > 0 {
			keepFields(&f, fields)
		}
		all = append(all, f)
	}
	return all, nil
}

func (c *call) fiche(h *portal.Hit, m *marking) fiche {
	r, own := c.Table.Record(h.ID), ficheOf(h)
	attributes := own.Attributes
	if h.Fiche == nil && h.Author != "" {
		attributes = []feed.Attribute{{Name: authorsAttr, Values: []string{h.Author}}}
	}
	f := fiche{
		Code: h.ID, Corpus: r.Corpus.Code, Base: r.Corpus.Base.Code, Link: address(h.Link), Title: text(h.Title), Subtitle: text(h.Excerpt),
		Language: r.Language, Icon: cmp.Or(address(cmp.Or(own.Icon, r.Corpus.Icon)), c.icon(h.Member)), Thumbnail: address(h.Image),
		Keywords: []int64{}, Attributes: attrMapOf(attributes), id: h.ID, place: own.Place,
	}
	year, _, _ := strings.Cut(h.Day(), "-")
	f.Year, _ = strconv.Atoi(year) // 0 is left out
	for _, k := range r.Keywords {
		if m == nil || m.keywords[k] {
			f.Keywords = append(f.Keywords, k.Code)
		}
	}
	mark := func(plain string, field search.Field) marked {
		switch {
		case plain == "":
			return nil
		case m == nil:
			return marked{{Text: plain}}
		}
		return marked(m.Mark(plain, c.Portal.LanguageOf(h.Language), field))
	}
	f.MarkedTitle, f.MarkedSubtitle = mark(h.Title, search.InTitle), mark(h.Excerpt, search.InSubtitle)
	for i, value := range own.Complements {
		if value != "" {
			f.MarkedComplements = append(f.MarkedComplements, complement{i + 1, mark(value, search.Anywhere)})
		}
	}
	f.MarkedAttributes = map[string][]marked{}
	for _, a := range attributes {
		for _, value := range a.Values {
			if field := map[string]search.Field{authorsAttr: search.InAuthors}[a.Name]; address(value) == "" {
				f.MarkedAttributes[text(a.Name)] = append(f.MarkedAttributes[text(a.Name)], mark(value, field))
			}
		}
	}
	return f
}

// keepFields empties the fields whose names in JSON, in small letters, are not listed.
func keepFields[T fiche | motcle](item *T, listed []string) {
	for field, value := range reflect.ValueOf(item).Elem().Fields() {
		if name, _, _ := strings.Cut(strings.ToLower(field.Tag.Get("json")), ","); name != "" && !slices.Contains(listed, name) {
			value.SetZero()
		}
	}
}

type motcle struct {
	Code         int64         `json:"codemotcle,omitzero"`
	Thesaurus    int64         `json:"codethesaurus,omitzero"`
	Base         int64         `json:"codebase,omitzero"`
	ID           string        `json:"motcleid,omitempty"`
	MarkedLabels []markedLabel `json:"mlabelArray,omitzero"`
}

type markedLabel struct {
	Language string `json:"lang,omitempty"`
	Value    marked `json:"mvalue"`
}

func (c *call) motcle(k *portal.Keyword, labels []markedLabel) motcle {
	m := motcle{Code: k.Code, Thesaurus: k.Thesaurus.Code, Base: k.Thesaurus.Base.Code, ID: text(k.ID), MarkedLabels: labels}
	if fields := list(strings.ToLower(c.params.Get("motclefields"))); len(fields) > 0 {
		keepFields(&m, fields)
	}
	return m
}

// plainMotcle gives a keyword's label in the request's language.
func (c *call) plainMotcle(k *portal.Keyword) motcle {
	return c.motcle(k, []markedLabel{{Value: marked{{Text: k.Label(c.language)}}}})
}

func (c *call) listKeywords() []motcle {
	codes, thesauri := c.choice(c.params, "motclelist"), c.choice(c.params, "thesauruslist")
	var keywords []*portal.Keyword
	for k := range c.Table.Keywords {
		if codes.includes(code(k.Code)) || codes.isOpen() && thesauri.admits(code(k.Thesaurus.Code)) {
			keywords = append(keywords, k)
		}
	}
	all := []motcle{}
	for _, k := range window(c, keywords) {
		all = append(all, c.plainMotcle(k))
	}
	return all
}

// matchedKeywords returns the usable keywords of records that hold a word of the search.
func (c *call) matchedKeywords(ranking *portal.Ranking, s *selection) (*marking, []motcle) {
	m, matched := &marking{ranking.Highlighter, map[*portal.Keyword]bool{}}, []motcle{}
	for _, r := range ranking.Records {
		for _, k := range r.Keywords {
			if _, seen := m.keywords[k]; seen {
				continue
			}
			var labels []markedLabel
			for _, label := range k.Labels {
				if value := marked(m.Mark(label.Text, c.Portal.LanguageOf(cmp.Or(label.Language, r.Language)), search.InKeywords)); value.hasHit() {
					labels = append(labels, markedLabel{text(label.Language), value})
				}
			}
			if m.keywords[k] = labels != nil && s.usable(k.Thesaurus); m.keywords[k] {
				matched = append(matched, c.motcle(k, labels))
			}
		}
	}
	return m, matched
}
