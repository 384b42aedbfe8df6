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

// A thing is a schema.org object, or a string that stands for one.
type thing struct {
	text        string
	ID          string `json:"@id"`
	Type        things `json:"@type"`
	Graph       things `json:"@graph"`
	Name        string `json:"name"`
	URL         string `json:"url"`
	Headline    string `json:"headline"`
	Description string `json:"description"`
	Published   string `json:"datePublished"`
	Modified    string `json:"dateModified"`
	Language    things `json:"inLanguage"`
	Authors     things `json:"author"`
	Keywords    things `json:"keywords"`
	Images      things `json:"image"`
}

// things reads a string, an object or a list of either, since any property may be any of them.
type things []thing

// maxLinkedData bounds one script, whose nested values are each decoded anew.
const maxLinkedData = 128 << 10

func (ts *things) UnmarshalJSON(data []byte) error {
	// A value of an unforeseen type is skipped, and its neighbours are kept.
	var t thing
	switch data[0] {
	case '[':
		var items []things
		_ = json.Unmarshal(data, &items)
		*ts = slices.Concat(items...)
		return nil
	case '"':
		_ = json.Unmarshal(data, &t.text)
	case '{':
		_ = json.Unmarshal(data, &t)
	}
	*ts = things{t}
	return nil
}

func (ts things) first() thing {
	if len(ts) == 0 {
		return thing{}
	}
	return ts[0]
}

func (t thing) is(suffixes ...string) bool {
	return slices.ContainsFunc(t.Type, func(kind thing) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(kind.text, suffix) })
	})
}

// read takes in one script. An article's claims replace those of the page around it.
func (d *linkedData) read(script []byte) {
	var all things
	if len(script) > maxLinkedData || json.Unmarshal(script, &all) != nil {
		return
	}
	for _, t := range all {
		all = append(all, t.Graph...)
	}
	byID := map[string]thing{}
	for _, t := range all {
		if t.ID != "" {
			byID[t.ID] = t
		}
	}
	plain := func(s string) string { return squeeze(html.UnescapeString(s)) }
	for _, t := range all {
		isArticle := t.is("Article", "Posting", "Report", "Recipe", "Episode")
		if d.isArticle || !isArticle && !t.is("Page") {
			continue
		}
		image := t.Images.first()
		*d = linkedData{
			isArticle:   isArticle,
			headline:    plain(t.Headline),
			description: cmp.Or(plain(t.Description), d.description),
			language:    cmp.Or(t.Language.first().text, d.language),
			image:       cmp.Or(image.text, image.URL, byID[image.ID].URL, d.image),
			published:   cmp.Or(t.Published, d.published),
			modified:    cmp.Or(t.Modified, d.modified),
		}
		for _, author := range t.Authors {
			d.authors = append(d.authors, plain(cmp.Or(author.text, author.Name, byID[author.ID].Name)))
		}
		for _, keyword := range t.Keywords {
			d.keywords = append(d.keywords, plain(cmp.Or(keyword.text, keyword.Name)))
		}
	}
}
