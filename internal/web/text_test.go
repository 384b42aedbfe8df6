package web_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// hostile is a text for a field that would be a formula, an attribute, an
// element or a template wherever it was not kept as text.
func hostile(field string) string {
	return `=1+1 " injected=' injected=]]><injected>&amp;{{1}} field` + field
}

// hostileFeed has such a text in each field, and a script's address in each link.
func hostileFeed(w http.ResponseWriter, _ *http.Request) {
	text := func(field string) string { return string(must(json.Marshal(hostile(field)))) }
	const link, script = `"https://example.org/\"><injected>?' injected=1"`, `"javascript:injected()"`
	fmt.Fprintf(w, `{"version": "https://jsonfeed.org/version/1.1", "title": %s, "description": %s, "language": %s, "home_page_url": %s, "items": [`,
		text("feedtitle"), text("description"), text("language"), script)
	for i, address := range []string{link, script} {
		fmt.Fprintf(w, `%s{"id": %s, "url": %s, "external_url": %[3]s, "image": %[3]s, "title": %s, "content_text": %s, "language": %s, "tags": [%s],
			"authors": [{"name": %s, "url": %[3]s}], "date_published": "2025-01-01T00:00:00Z",
			"attachments": [{"url": %[3]s, "mime_type": "audio/mpeg"}, {"url": %[3]s, "mime_type": %[9]s}]}`,
			strings.Repeat(",", i), text(fmt.Sprint("id", i)), address, text("title"), text("text"), text("language"), text("keyword"), text("author"), text("type"))
	}
	fmt.Fprint(w, "]}")
}

// A lockedLog is read while the server may still write.
type lockedLog struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

// TestTextStaysText fills every field, and then follows every link of the reader and a portal.
func TestTextStaysText(t *testing.T) {
	t.Parallel()
	var log lockedLog
	server := webtest.Start(t, storetest.SQLite(t), func(s *site.Site) {
		s.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	server.Harvest(t)
	user := server.Account(t, "admin")
	origin := httptest.NewServer(http.HandlerFunc(hostileFeed))
	defer origin.Close()
	sub := webtest.Subscribe(t, user, origin.URL+`/?"'<injected>`, hostile("folder"))
	entry := must(user.Items(t.Context(), store.Query{})).Items[0].ID

	client := server.ClientOf(t, user).With("User-Agent", hostile("agent"))
	post := func(path string, status int, fields ...string) webtest.Reply {
		t.Helper()
		form := url.Values{}
		for pair := range slices.Chunk(fields, 2) {
			form.Set(pair[0], pair[1])
		}
		reply := client.Do("POST "+path, form.Encode()).Want(status)
		inspect(t, path, reply)
		return reply
	}
	post("/sign-in", http.StatusUnauthorized, "name", hostile("name")+"\nlevel=injected\x1b", "password", "x", "next", hostile("next"))
	signedIn := post("/sign-in", http.StatusSeeOther, "name", "admin", "password", webtest.Password, "next", "/\r\nInjected: 1")
	session, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	client = client.With("Cookie", session)
	post("/accounts", http.StatusBadRequest, "name", hostile("account"), "password", webtest.Password)
	post("/settings/zone", http.StatusBadRequest, "zone", hostile("zone"))
	post("/subscribe/preview", http.StatusOK, "url", origin.URL, "title", hostile("owntitle"), "include", hostile("pattern")+"</textarea><injected>")
	post("/keys", http.StatusOK, "description", hostile("key"))
	post(fmt.Sprintf("/feed/%d/check", sub.ID), http.StatusOK)
	post(fmt.Sprintf("/entry/%d/tags", entry), http.StatusSeeOther, "tags", hostile("tag"))
	post(fmt.Sprintf("/entry/%d/mark", entry), http.StatusSeeOther, "mark", "star")
	post("/saved", http.StatusSeeOther, "title", hostile("saved"), "q", hostile("title"))
	post("/rules", http.StatusSeeOther, "q", hostile("rule"), "action", "tag", "tag", hostile("ruletag"))
	post("/shares", http.StatusSeeOther, "search", fmt.Sprint(must(user.SavedSearches(t.Context()))[0].ID))
	post(fmt.Sprint("/portal/", sub.Folder.ID), http.StatusBadRequest, "published", "on", "name", hostile("portalname"))
	post(fmt.Sprint("/portal/", sub.Folder.ID), http.StatusBadRequest, "published", "on", "name", "net", "accent", "red;}injected{")
	post(fmt.Sprint("/portal/", sub.Folder.ID), http.StatusSeeOther, "published", "on", "name", "net", "title", hostile("portal"), "full-text", "on",
		"description", hostile("about"), fmt.Sprint("category-", sub.ID), hostile("category"), "registration", "form")
	post("/p/net/join", http.StatusBadRequest, "url", hostile("applicant"))

	query := "?" + url.Values{"q": {hostile("title")}}.Encode()
	queue := []string{"/", "/all" + query, "/rules" + query, "/v1/entries", "/v1/feeds", "/v1/export", "/reader/api/0/stream/contents/user/-/state/com.google/reading-list"}
	for _, path := range []string{"search", "search.json", "search.csv", "feed.atom", "feed.rss", "feed.json", "widget", "embed"} {
		queue = append(queue, "/p/net/"+path, "/p/net/"+path+query)
	}
	queue = append(queue, "/p/net/embed"+query+"&show=search", "/p/net/json?type=q-fiche&q=fieldtitle&insert=motclearray,basearray", "/p/net/json?type=category")
	seen, shapes, text := map[string]bool{}, map[string]int{}, ""
	for i := 0; i < len(queue); i++ {
		// Each request is another visitor's, so that the portal rations none.
		reply := client.With("X-Forwarded-For", fmt.Sprintf("10.0.%d.%d", i/256, i%256)).Do("GET "+queue[i], "")
		if reply.Status >= http.StatusBadRequest && !strings.HasPrefix(queue[i], "/image") {
			t.Errorf("%s: %d %.200s", queue[i], reply.Status, reply.Body)
		}
		links, shown := inspect(t, queue[i], reply)
		text += shown
		for _, link := range links {
			to := must(must(url.Parse(server.URL + queue[i])).Parse(link))
			// Filters combine without end, so two addresses of a shape stand for all.
			shape := fmt.Sprint(to.Path, slices.Sorted(maps.Keys(to.Query())))
			if "http://"+to.Host == server.URL && !seen[to.RequestURI()] && shapes[shape] < 2 && len(to.Query()) <= 2 {
				queue, seen[to.RequestURI()] = append(queue, to.RequestURI()), true
				shapes[shape]++
			}
		}
	}
	for field := range strings.FieldsSeq("feedtitle description title text keyword author folder key tag saved rule ruletag portal about category") {
		if !strings.Contains(text, hostile(field)) {
			t.Errorf("none of %d pages shows the %s as it was written", len(queue), field)
		}
	}
	log.Lock()
	defer log.Unlock()
	if lines := log.text.String(); !strings.Contains(lines, "sign-in refused") || strings.Contains(lines, "\nlevel=injected") || strings.Contains(lines, "\x1b") {
		t.Errorf("the log is\n%s", lines)
	}
}

// inspect fails the test if a hostile text has become more than text in a reply.
// It returns a page's links and text.
func inspect(t *testing.T, path string, reply webtest.Reply) (links []string, text string) {
	t.Helper()
	if reply.Header.Get("Injected") != "" {
		t.Errorf("%s: a header was injected", path)
	}
	switch mediaType := reply.Header.Get("Content-Type"); {
	case strings.Contains(mediaType, "html"):
		return inspectHTML(t, path, reply.Body)
	case strings.Contains(mediaType, "csv"):
		for _, cell := range slices.Concat(must(csv.NewReader(strings.NewReader(strings.TrimPrefix(reply.Body, "\ufeff"))).ReadAll())...) {
			if regexp.MustCompile(`^\s*[-=+@]`).MatchString(cell) {
				t.Errorf("%s: the cell %q is a formula", path, cell)
			}
		}
	case strings.Contains(mediaType, "json"):
		inspectJSON(t, path, "", webtest.JSON[any](reply))
	case strings.Contains(mediaType, "xml"), strings.Contains(mediaType, "opml"):
		inspectXML(t, path, reply.Body)
	}
	if f, err := sheaf.Parse(strings.NewReader(reply.Body)); err == nil {
		inspectHTML(t, path, f.Description)
		for _, e := range f.Entries {
			inspectHTML(t, path, e.Summary+e.Content+`<a href="`+html.EscapeString(e.Link)+`">`)
		}
	}
	return nil, ""
}

func inspectHTML(t *testing.T, path, markup string) (links []string, text string) {
	t.Helper()
	for node := range must(html.Parse(strings.NewReader(markup))).Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		} else if node.Data == "injected" {
			t.Errorf("%s: an element was injected into <%s>", path, node.Parent.Data)
		}
		for _, a := range node.Attr {
			switch {
			case a.Key == "injected", strings.HasPrefix(a.Val, "javascript:injected"), a.Val == "#ZgotmplZ":
				t.Errorf("%s: <%s> has %s=%q", path, node.Data, a.Key, a.Val)
			case (a.Key == "href" || a.Key == "src") && !strings.HasPrefix(a.Val, "javascript:"):
				links = append(links, a.Val)
			}
		}
	}
	return links, text
}

func inspectXML(t *testing.T, path, document string) {
	t.Helper()
	for d := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := d.Token()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s: %v", path, err)
			}
			return
		}
		if e, ok := token.(xml.StartElement); ok && (e.Name.Local == "injected" || slices.ContainsFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == "injected" })) {
			t.Errorf("%s: %v was injected", path, e)
		}
	}
}

// inspectJSON looks at the values that a client puts into its page. ScrutariJs does so with all.
func inspectJSON(t *testing.T, path, key string, value any) {
	t.Helper()
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			inspectJSON(t, path, key, member)
		}
	case []any:
		for _, element := range value {
			inspectJSON(t, path, key, element)
		}
	case string:
		if key == "content" || strings.HasSuffix(key, "_html") || strings.Contains(path, "/json?") {
			inspectHTML(t, path+" "+key, value)
		} else if strings.HasPrefix(value, "javascript:") {
			t.Errorf("%s: %s is %q", path, key, value)
		}
	}
}
