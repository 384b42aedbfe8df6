package portal

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"html/template"
	"iter"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/hub"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// feedLength is the usual number of entries in a page of a feed.
const feedLength = 50

func (v *visit) send(format feed.Format, events iter.Seq2[feed.Event, error]) error {
	return v.stream(format.MediaType(), func() error {
		_, err := sheaf.Write(v.w, format, events) // what a format cannot hold is nobody's fault here
		return err
	})
}

// pageOfFeed returns one page of the feed at address, with the links of RFC 5005.
func pageOfFeed(p *portal.Portal, f *found, link, address string) *feed.Feed {
	a := f.Asking
	doc := &feed.Feed{Head: *p.Head(link, address+a.OnPage(a.Page()))}
	if doc.ID = address + a.OnPage(1); a.Get("q") != "" {
		doc.Title += ": " + a.Get("q")
	}
	for _, to := range [...]struct {
		rel  string
		page int
	}{{"first", 1}, {"previous", f.Previous}, {feed.RelNext, f.Next}, {"last", f.Pages}} {
		if to.page != 0 && f.Pages > 1 {
			doc.Links = append(doc.Links, feed.Link{Rel: to.rel, Href: address + a.OnPage(to.page)})
		}
	}
	for _, h := range f.Hits {
		if doc.Entries = append(doc.Entries, h.Entry()); h.Date.After(doc.Updated) {
			doc.Updated = h.Date.Truncate(time.Second)
		}
	}
	return doc
}

// feedFiles returns the formats of a feed's files.
func feedFiles() map[string]feed.Format {
	return map[string]feed.Format{"feed.atom": feed.Atom10, "feed.rss": feed.RSS20, "feed.json": feed.JSONFeed11}
}

// feed returns a page of the portal's feed at address. The hub calls it too, with no request.
func (v *visit) feed(address string, a asking) (*feed.Feed, error) {
	f, err := v.find(a, feedLength, func(s *portal.Search) { s.ByDate = true })
	if err != nil {
		return nil, err
	}
	link, _ := path.Split(address)
	if query := a.OnPage(1); query != "" {
		link += "search" + query
	}
	doc := pageOfFeed(v.Portal, f, link, address)
	if a.Page() == 1 {
		doc.Links = append(doc.Links, feed.Link{Rel: feed.RelHub, Href: hub.Beside(address)})
	}
	return doc, nil
}

func portalFeed(file string, format feed.Format) func(*visit) error {
	return func(v *visit) error {
		a := v.asking()
		doc, err := v.feed(v.URL(file), a)
		if err != nil {
			return err
		}
		if a.Page() == 1 {
			v.w.Header().Set("Link", hub.Links(doc.Self))
		}
		return v.send(format, doc.Events())
	}
}

func (s *server) sharedFeed(format feed.Format) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		a := asking{"page": {r.URL.Query().Get("page")}}
		p, results, err := s.site.App.Portals.Shared(r.Context(), r.PathValue("token"), (a.Page()-1)*feedLength, feedLength)
		if err != nil {
			return err
		}
		var body bytes.Buffer
		address := s.site.URL(r, r.URL.Path)
		if _, err := sheaf.Write(&body, format, pageOfFeed(p, paged(results, a, feedLength), address, address).Events()); err != nil {
			return err
		}
		w.Header().Set("X-Robots-Tag", "noindex")
		// Marks change a share, and no revision follows them.
		if !isUnchanged(w, r, body.String()) {
			w.Header().Set("Content-Type", format.MediaType()+"; charset=utf-8")
			_, _ = body.WriteTo(w) // a failure concerns only the client
		}
		return nil
	}
}

func scrutariData(v *visit) error {
	table, err := v.Table(v.ctx)
	if err != nil {
		return err
	}
	return v.send(feed.ScrutariData, v.Catalogue(v.ctx, table, v.Head(v.URL(""), v.URL("scrutari-data.xml"))))
}

// scrutariInfo gives today's date, as edits and withdrawals leave none of their
// own. Its ETag, and the data's, tell exactly whether anything has changed.
func scrutariInfo(v *visit) error {
	info := &feed.Feed{Head: feed.Head{Updated: v.site.App.Now().UTC(), Links: []feed.Link{{Rel: feed.RelData, Href: v.URL("scrutari-data.xml")}}}}
	return v.send(feed.ScrutariInfo, info.Events())
}

func searchCSV(v *visit) error {
	s, err := v.search(v.asking(), 0)
	if err != nil {
		return err
	}
	records, err := v.Distinct(v.ctx, s)
	if err != nil {
		return err
	}
	return v.sendCSV(records)
}

func (v *visit) sendCSV(records []*portal.Record) error {
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+v.Name+`.csv"`)
	return v.stream("text/csv", func() error { return portal.WriteCSV(v.w, v.Hits(v.ctx, records)) })
}

func (v *visit) sendODS(records []*portal.Record) error {
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+v.Name+`.ods"`)
	return v.stream(portal.ODSType, func() error { return portal.WriteODS(v.w, v.Hits(v.ctx, records)) })
}

type jsonMember struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Site  string `json:"site,omitempty"`
}

type jsonHit struct {
	Title       string       `json:"title"`
	Link        string       `json:"link"`
	Snippet     string       `json:"snippet"`
	SnippetHTML string       `json:"snippet_html"`
	Content     string       `json:"content,omitempty"`
	Date        string       `json:"date,omitempty"`
	Author      string       `json:"author,omitempty"`
	Language    string       `json:"language,omitempty"`
	Keywords    []string     `json:"keywords,omitempty"`
	Image       string       `json:"image,omitempty"`
	Members     []jsonMember `json:"members"`
}

type jsonCorpus struct {
	search.Count[int64]
	Label string `json:"label"`
}

func searchJSON(v *visit) error {
	f, err := v.find(v.asking(), pageLength, withFacets)
	if err != nil {
		return err
	}
	var reply struct {
		Total  int       `json:"total"`
		Hits   []jsonHit `json:"hits"`
		Facets struct {
			search.Facets
			Corpora []jsonCorpus `json:"corpus"`
		} `json:"facets"`
		Near []string `json:"near,omitempty"`
		Next string   `json:"next,omitempty"`
	}
	reply.Total, reply.Hits, reply.Near = f.Total, []jsonHit{}, f.Near
	reply.Facets.Facets, reply.Facets.Corpora = f.Facets, []jsonCorpus{}
	for _, h := range f.Hits {
		hit := jsonHit{
			Title: h.Title, Link: h.Link, Snippet: h.Snippet.String(), SnippetHTML: string(marked(h.Snippet)), Content: h.HTML,
			Date: h.Day(), Author: h.Author, Language: h.Language, Keywords: h.Keywords, Image: h.Image,
		}
		for _, m := range h.Members() {
			hit.Members = append(hit.Members, jsonMember{m.ID, m.Title, m.Site})
		}
		reply.Hits = append(reply.Hits, hit)
	}
	for _, c := range f.Corpora {
		reply.Facets.Corpora = append(reply.Facets.Corpora, jsonCorpus{search.Count[int64]{Value: c.Code, Count: c.Count}, c.Label(v.wording().Code)})
	}
	if f.Next != 0 {
		reply.Next = v.URL("search.json") + f.Asking.OnPage(f.Next)
	}
	site.WriteJSON(v.w, http.StatusOK, reply)
	return nil
}

// marked returns text as HTML, with its hits in mark elements.
func marked(text search.Marked) template.HTML {
	var out strings.Builder
	for _, span := range text {
		if span.Hit {
			out.WriteString("<mark>" + markup.Escape(span.Text) + "</mark>")
		} else {
			out.WriteString(markup.Escape(span.Text))
		}
	}
	return template.HTML(out.String())
}

func openSearch(v *visit) error {
	type address struct {
		Type     string `xml:"type,attr"`
		Template string `xml:"template,attr"`
	}
	const query, shortName, description = "?q={searchTerms}&page={startPage?}", 15, 1023 // with room for an ellipsis
	return v.stream("application/opensearchdescription+xml", func() error {
		return xml.NewEncoder(v.w).Encode(struct {
			XMLName                               xml.Name `xml:"http://a9.com/-/spec/opensearch/1.1/ OpenSearchDescription"`
			ShortName, Description, InputEncoding string
			URLs                                  []address `xml:"Url"`
		}{
			ShortName: page.Excerpt(v.Title, shortName), Description: page.Excerpt(cmp.Or(v.Description, v.Title), description), InputEncoding: "UTF-8",
			URLs: []address{{"text/html", v.URL("search") + query}, {feed.Atom10.MediaType(), v.URL("feed.atom") + query}},
		})
	})
}
