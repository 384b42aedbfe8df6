package discover

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

// fromLinks picks out the links that say or suggest that they lead to a document.
func fromLinks(links []page.Link, address string) (clues []clue) {
	home, _ := url.Parse(address)
	for _, l := range links {
		if strings.HasPrefix(l.URL, "feed:") {
			l.URL, l.Type = fetch.Complete(l.URL), "application/rss+xml"
		}
		u, err := url.Parse(l.URL)
		if err != nil || u.IsAbs() && !fetch.IsURL(l.URL) {
			continue
		}
		c := clue{Result: Result{URL: l.URL, Title: l.Title}}
		if c.Kind, c.evidence = fromElement(l, u); c.Kind == "" && l.IsAnchor {
			c.Kind, c.evidence = fromAnchor(l, u)
			c.foreign = home != nil && home.Host != "" && !fetch.SameSite(home, u)
		}
		// A link to another site's document is only a link, unless it is offered as a feed.
		if c.Kind != "" && (!c.foreign || c.Kind == Feed && (offersFeed(l.Title) || strings.HasPrefix(u.Host, "feeds."))) {
			clues = append(clues, c)
		}
	}
	return clues
}

// fromElement reads a link's rel and type.
func fromElement(l page.Link, u *url.URL) (Kind, evidence) {
	mediaType, _, _ := strings.Cut(l.Type, ";")
	mediaType = strings.TrimSpace(mediaType)
	alternate := strings.Contains(l.Rel, "alternat") || l.Is("feed") || l.Rel == ""
	switch {
	case strings.Contains(l.Rel+mediaType, "scrutari"),
		!l.IsAnchor && strings.HasSuffix(mediaType, "xml") && strings.Contains(strings.ToLower(u.Path+l.Title), "scrutari"):
		return Scrutari, declared
	case l.Is("sitemap") && mediaType != "text/html":
		return Sitemap, declared
	case strings.Contains(mediaType, "opml"), !l.IsAnchor && (l.Is("blogroll") || l.Is("outline") || l.Is("subscriptions")):
		return List, declared
	case !alternate || strings.Contains(u.Path, "/wp-json") || strings.Contains(l.URL, "oembed") || strings.Contains(u.RawQuery, "rest_route"):
		return "", 0
	}
	// People mistype the part before the slash, and templates lose the plus.
	_, subtype, _ := strings.Cut(strings.ReplaceAll(mediaType, " ", "+"), "/")
	switch strings.TrimPrefix(strings.TrimPrefix(subtype, "x-"), "x.") {
	case "rss+xml", "rss", "atom+xml", "atom", "feed+json":
		return Feed, declared
	case "rdf+xml", "xml", "json":
		if kind, _ := fromAnchor(l, u); kind != "" {
			return kind, likely
		}
		if subtype == "json" && !l.IsAnchor && l.Is("alternate") {
			return Feed, fallback
		}
		return Feed, possible
	}
	if l.Is("feed") && mediaType == "" {
		return Feed, likely
	}
	return "", 0
}

// fromAnchor judges a link by its address and its words.
func fromAnchor(l page.Link, u *url.URL) (Kind, evidence) {
	file := strings.ToLower(path.Base(u.Path))
	ext := path.Ext(file)
	query := u.Query()
	isFeedName := func(name string) bool {
		return slices.Contains([]string{"feed", "rss", "rss2", "atom", "rdf"}, strings.ToLower(name))
	}
	switch {
	case ext == ".html" || ext == ".htm" || strings.HasPrefix(l.URL, "#"):
		return "", 0
	case strings.Contains(file, "scrutari") && ext != "":
		return Scrutari, likely
	case strings.Contains(file, "sitemap") && (ext == ".xml" || ext == ".gz" || ext == ".txt"):
		return Sitemap, likely
	case strings.HasSuffix(strings.TrimSuffix(file, ".xml"), "opml"), ext == ".ocs":
		return List, likely
	case ext == ".rss", ext == ".atom", isFeedName(strings.TrimSuffix(file, ext)) && slices.Contains([]string{"", ".xml", ".json", ".php", ".rdf"}, ext),
		(ext == ".xml" || ext == ".rdf") && (offersFeed(l.Title+" "+u.Path) || strings.HasPrefix(file, "index.")),
		isFeedName(query.Get("feed")), isFeedName(query.Get("format")), query.Get("page") == "backend",
		strings.HasSuffix(u.Path, "/feeds/posts/default"), u.Host == "feeds.feedburner.com":
		return Feed, likely
	case ext == ".xml", ext == ".rdf", len(l.Title) < 30 && offersFeed(l.Title):
		return Feed, possible
	}
	return "", 0
}

func offersFeed(text string) bool { return hasWord(text, "rss", "atom", "feed", "feeds", "flux") }

func isComments(r Result) bool {
	_, rest, _ := strings.Cut(r.URL, "://")
	_, rest, _ = strings.Cut(rest, "/")
	return r.Kind == Feed && (hasWord(rest, "comments") || strings.Contains(r.Title, "コメント") || strings.Contains(r.Title, "评论") ||
		hasWord(r.Title, "comments", "comment", "commentaires", "kommentar", "kommentare", "comentarios", "comentários", "commenti", "reacties", "комментариев"))
}

func hasWord(text string, words ...string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }),
		func(word string) bool { return slices.Contains(words, word) })
}

// headerLinks reads the Link headers of a response from base.
func headerLinks(header http.Header, base *url.URL) (links []page.Link) {
	for _, l := range fetch.HeaderLinks(header, base) {
		links = append(links, page.Link{URL: l.Href, Rel: l.Rel, Type: l.Type, Title: l.Title})
	}
	return links
}
