package page

import (
	"errors"
	"fmt"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

// ErrNoArticle is the error for a page in which no main text is found.
var ErrNoArticle = errors.New("no article was found on the page")

// maxArticleElements bounds readability, whose time grows faster than the page.
const maxArticleElements = 50_000

// Article returns the page's main text: what the CSS selector matches or, if
// that is empty, what a reading mode would show.
func (p *Page) Article(selector string) (Content, error) {
	match, err := compile(selector)
	if err != nil {
		return Content{}, err
	}
	root, base, err := p.tree()
	if err != nil {
		return Content{}, err
	}
	if match != nil {
		nodes := outermost(root, match)
		if len(nodes) == 0 {
			return Content{}, fmt.Errorf("%w: nothing matches %q", ErrNoArticle, selector)
		}
		return sanitizeNodes(nodes, base), nil
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = maxArticleElements
	parser.DisableJSONLD = true
	article, err := parser.ParseAndMutate(root, base)
	if err != nil {
		return Content{}, fmt.Errorf("%w: %w", ErrNoArticle, err)
	}
	if article.Node == nil {
		return Content{}, ErrNoArticle
	}
	return sanitizeNodes([]*html.Node{article.Node}, base), nil
}
