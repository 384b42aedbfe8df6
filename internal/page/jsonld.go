package page

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strings"
)

// linkedData is what a page's JSON-LD says of the page itself.
type linkedData struct {
	headline, description, language, image string
	published, modified                    string
	authors, keywords                      []string
	isArticle                              bool
}

// A thing is a schema.org object. Any of its properties may be a string, an
// object, a reference to one, or a list of those, so none has a fixed type.
type thing = map[string]any

// A graph holds the things of one script by their ids.
type graph map[string]thing

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// texts returns a property's strings, and a field of each of its objects.
func (g graph) texts(property any, field string) (texts []string) {
	for _, value := range asList(property) {
		if t, ok := value.(thing); ok {
			id, _ := t["@id"].(string)
			if value = t[field]; value == nil {
				value = g[id][field]
			}
		}
		if text, ok := value.(string); ok {
			texts = append(texts, squeeze(html.UnescapeString(text)))
		}
	}
	return texts
}

func (g graph) text(property any, field string) string { return cmp.Or(g.texts(property, field)...) }

func (g graph) is(t thing, suffixes ...string) bool {
	return slices.ContainsFunc(g.texts(t["@type"], ""), func(kind string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(kind, suffix) })
	})
}

// read takes in one script. An article's claims replace those of the page around it.
func (d *linkedData) read(script []byte) {
	var root any
	if json.Unmarshal(script, &root) != nil {
		return
	}
	var things []thing
	g := graph{}
	for _, top := range asList(root) {
		outer, _ := top.(thing)
		for _, value := range append(asList(outer["@graph"]), top) {
			t, _ := value.(thing)
			if id, ok := t["@id"].(string); ok {
				g[id] = t
			}
			things = append(things, t)
		}
	}
	for _, t := range things {
		isArticle := g.is(t, "Article", "Posting", "Report", "Recipe", "Episode")
		if d.isArticle || !isArticle && !g.is(t, "Page") {
			continue
		}
		*d = linkedData{
			isArticle:   isArticle,
			headline:    g.text(t["headline"], "@value"),
			description: cmp.Or(g.text(t["description"], "@value"), d.description),
			language:    cmp.Or(g.text(t["inLanguage"], "alternateName"), d.language),
			image:       cmp.Or(g.text(t["image"], "url"), d.image),
			published:   cmp.Or(g.text(t["datePublished"], "@value"), d.published),
			modified:    cmp.Or(g.text(t["dateModified"], "@value"), d.modified),
			authors:     g.texts(t["author"], "name"),
			keywords:    g.texts(t["keywords"], "name"),
		}
	}
}
