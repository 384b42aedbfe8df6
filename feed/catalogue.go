package feed

import "strings"

// RelData is the relation of a link from a Scrutari header or info file to its data.
const RelData = "data"

// A Piece is a part of a ScrutariData file, at a URL or given as Text. An info
// file's pieces make the document when they are joined in order.
type Piece struct {
	URL  string `json:"url,omitempty"`
	Text string `json:"text,omitempty"`
}

// A Catalogue is the metadata of a ScrutariData base: one site's whole export.
// All its texts are plain.
type Catalogue struct {
	// Authority is who produces the base, and Name which of theirs it is.
	Authority string `json:"authority,omitempty"`
	Name      string `json:"name,omitempty"`
	Title     Labels `json:"title,omitempty"`
	LongTitle Labels `json:"long_title,omitempty"`
	// Languages are those in which the site's pages are offered.
	Languages  []string    `json:"languages,omitempty"`
	Attributes []Attribute `json:"attributes,omitempty"`
	Corpora    []Corpus    `json:"corpora,omitempty"`
	Thesauri   []Thesaurus `json:"thesauri,omitempty"`
}

// URI returns the lasting identity of the base or of something in it. kind is
// base, corpus, fiche, thesaurus or motcle, and path the names that lead to it.
func (c *Catalogue) URI(kind string, path ...string) string {
	return strings.Join(append([]string{kind + ":", c.Authority, c.Name}, path...), "/")
}

// A Corpus is a named collection of fiches.
type Corpus struct {
	Name  string `json:"name,omitempty"`
	Title Labels `json:"title,omitempty"`
	// FicheTitle is what one fiche is called, such as "Report no.".
	FicheTitle Labels `json:"fiche_title,omitempty"`
	Icon       string `json:"icon,omitempty"`
	// Base is the address against which the fiches' links resolve.
	Base string `json:"base,omitempty"`
	// Complements names each of a fiche's complements, in order.
	Complements []Labels `json:"complements,omitempty"`
}

// A Thesaurus is a named list of keywords.
type Thesaurus struct {
	Name     string    `json:"name,omitempty"`
	Title    Labels    `json:"title,omitempty"`
	Keywords []Keyword `json:"keywords,omitempty"`
}

// A Keyword is a motcle. Its ID is unique in its thesaurus.
type Keyword struct {
	ID     string `json:"id,omitempty"`
	Labels Labels `json:"labels,omitempty"`
}

// A Fiche is what ScrutariData says of a document beyond the entry's core.
type Fiche struct {
	// Corpus is the name of its corpus, in which ID is unique.
	Corpus string `json:"corpus,omitempty"`
	ID     string `json:"id,omitempty"`
	// Date is as precise as it is known: "2019", "2019-06" or "2019-06-14".
	Date string `json:"date,omitempty"`
	Icon string `json:"icon,omitempty"`
	// Complements are told apart by their position, so some may be empty.
	Complements []string    `json:"complements,omitempty"`
	Attributes  []Attribute `json:"attributes,omitempty"`
	Place       *Place      `json:"place,omitempty"`
	// Keywords[i] is the entry's Categories[i] in full.
	Keywords []Indexation `json:"keywords,omitempty"`
}

// An Indexation is a keyword as it is linked to one fiche. Weight is at least 1.
type Indexation struct {
	Thesaurus string `json:"thesaurus,omitempty"`
	Keyword
	Weight int `json:"weight,omitzero"`
}

// An Attribute is a named list of values. Name is "ns:key", as in "sct:authors".
type Attribute struct {
	Name   string   `json:"name,omitempty"`
	Values []string `json:"values,omitempty"`
}

// A Place is a point on the Earth, in decimal degrees.
type Place struct {
	Latitude  float64 `json:"lat"`
	Longitude float64 `json:"lon"`
}

// Labels are one name in several languages.
type Labels []Label

// A Label is a name in one language.
type Label struct {
	Language string `json:"language,omitempty"`
	Text     string `json:"text,omitempty"`
}

// In returns the label in a language, or in another variety of it, or else the first.
func (labels Labels) In(language string) string {
	if len(labels) == 0 {
		return ""
	}
	primary, _, _ := strings.Cut(language, "-")
	best := labels[0]
	for _, l := range labels {
		if strings.EqualFold(l.Language, language) {
			return l.Text
		}
		if its, _, _ := strings.Cut(l.Language, "-"); strings.EqualFold(its, primary) {
			best = l
		}
	}
	return best.Text
}
