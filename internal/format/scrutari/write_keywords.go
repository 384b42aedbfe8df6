package scrutari

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sheaf-feeds/sheaf/feed"
)

// keywords returns a fiche's keywords, or else makes them from the entry's categories.
func (w *encoder) keywords(e *feed.Entry, f *feed.Fiche) []feed.Indexation {
	if len(f.Keywords) > 0 {
		return f.Keywords
	}
	var made []feed.Indexation
	seen := map[string]bool{}
	for _, c := range e.Categories {
		if text := cmp.Or(c.Label, c.Term); text != "" && !seen[text] {
			seen[text] = true
			made = append(made, feed.Indexation{Keyword: feed.Keyword{ID: hash(text), Labels: w.label(text, e.Language)}})
		}
	}
	return made
}

func (w *encoder) index(corpus, fiche string, k feed.Indexation) {
	name, id := cmp.Or(k.Thesaurus, defaultThesaurus), k.ID
	if id == "" {
		id = hash(k.Labels.In(""))
	}
	if labels := w.thesauri.at(name).at(id); *labels == nil {
		*labels = slices.Clone(k.Labels)
	}
	w.Aside(w.groups.at([2]string{corpus, name}), func() {
		w.Open(indexation)
		w.AttrAsIs(ficheID, fiche)
		w.AttrAsIs(motcleID, id)
		if k.Weight > 1 {
			w.AttrAsIs(poids, strconv.Itoa(k.Weight))
		}
		w.Writer.End()
	})
}

// writeThesauri writes those of the catalogue, with any keywords that only the fiches gave.
func (w *encoder) writeThesauri() {
	var all ordered[string, ordered[string, feed.Labels]]
	titles := map[string]feed.Labels{}
	for _, t := range w.catalogue().Thesauri {
		name := cmp.Or(t.Name, defaultThesaurus)
		keywords := all.at(name)
		titles[name] = t.Title
		for _, k := range t.Keywords {
			*keywords.at(cmp.Or(k.ID, hash(k.Labels.In("")))) = k.Labels
		}
	}
	for _, name := range w.thesauri.keys {
		used := w.thesauri.values[name]
		for _, id := range used.keys {
			if labels := all.at(name).at(id); len(*labels) == 0 {
				*labels = *used.values[id]
			}
		}
	}
	for _, name := range all.keys {
		w.Open(thesaurus)
		w.AttrAsIs(thesaurusName, name)
		w.Open(thesaurusMetadata)
		if len(titles[name]) == 0 {
			titles[name] = w.label(name, "")
		}
		w.writeLabels(thesaurusTitle, titles[name])
		w.Writer.End()
		keywords := all.values[name]
		for _, id := range keywords.keys {
			w.Open(motcle)
			w.AttrAsIs(motcleID, id)
			w.endWithLabels(*keywords.values[id])
		}
		w.Writer.End()
	}
}
