package portal

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/internal/portal"
)

//go:embed templates/* assets languages
var files embed.FS

// pages holds the templates and the wordings.
type pages struct {
	byName   map[string]*template.Template
	wordings []*wording // English first, as the default
	matcher  language.Matcher
	// version changes with any of the files.
	version string
}

// A wording is a file of languages/.
type wording struct {
	Code      string
	Texts     map[string]string
	Months    [12]string
	Thousands string
	// Languages names the languages that entries are in.
	Languages map[string]string
}

// read returns an embedded file, which cannot fail.
func read(name string) []byte {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return data
}

func newPages() *pages {
	p, sum := &pages{byName: map[string]*template.Template{}}, sha256.New()
	parts := template.Must(template.New("").Funcs(template.FuncMap{
		"marked":  marked,
		"initial": initial,
		"trusted": func(sanitized string) template.HTML { return template.HTML(sanitized) },
	}).ParseFS(files, "templates/_*.html"))
	var tags []language.Tag
	names, _ := fs.Glob(files, "*/*") // the pattern is well formed
	for _, name := range names {
		sum.Write(read(name))
		switch dir, base := path.Split(name); {
		case dir == "templates/" && base[0] != '_':
			p.byName[strings.TrimSuffix(base, ".html")] = template.Must(template.Must(parts.Clone()).ParseFS(files, name)).Lookup(base)
		case dir == "languages/":
			w, at := &wording{Code: strings.TrimSuffix(base, ".json")}, len(tags)
			if err := json.Unmarshal(read(name), w); err != nil {
				panic(fmt.Errorf("%s: %w", name, err))
			}
			if w.Code == "en" {
				at = 0
			}
			p.wordings, tags = slices.Insert(p.wordings, at, w), slices.Insert(tags, at, language.Make(w.Code))
		}
	}
	p.matcher, p.version = language.NewMatcher(tags), hex.EncodeToString(sum.Sum(nil)[:6])
	return p
}

// wording is in the language that the address names, or else that the browser prefers.
func (v *visit) wording() *wording {
	if v.words == nil {
		_, i := language.MatchStrings(v.pages.matcher, v.r.URL.Query().Get("ui"), v.r.Header.Get("Accept-Language"))
		v.words = v.pages.wordings[i]
	}
	return v.words
}

// A view is what a template gets: the visit, and the page's own data.
type view[T any] struct {
	*visit
	Page T
}

// A shown is a hit with the visit, for the templates that pages share.
type shown struct {
	*portal.Hit
	V *visit
}

// Show prepares hits for a shared template.
func (v *visit) Show(hits []*portal.Hit) (all []shown) {
	for _, h := range hits {
		all = append(all, shown{h, v})
	}
	return all
}

// A badge is a member with the visit, likewise.
type badge struct {
	*portal.Member
	V *visit
}

// Badge prepares a member for a shared template.
func (v *visit) Badge(m *portal.Member) badge { return badge{m, v} }

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src * data:; media-src *; frame-src 'self'; form-action 'self'; base-uri 'none'"

func render[T any](v *visit, name string, page T) error {
	v.Here = name
	var body bytes.Buffer
	if err := v.pages.byName[name].Execute(&body, view[T]{v, page}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Security-Policy", policy)
	v.w.Header().Set("Content-Language", v.Lang())
	return v.sendBytes("text/html; charset=utf-8", body.Bytes())
}

func (v *visit) sendBytes(mediaType string, body []byte) error {
	v.w.Header().Set("Content-Type", mediaType)
	v.w.WriteHeader(cmp.Or(v.status, http.StatusOK))
	_, _ = v.w.Write(body) // a failure concerns only the client
	return nil
}

func script(name string) func(*visit) error {
	return func(v *visit) error { return v.sendBytes("text/javascript; charset=utf-8", read("assets/"+name)) }
}

func style(v *visit) error {
	sheet := read("assets/style.css")
	if v.Accent != "" { // which the store has checked is a colour
		sheet = fmt.Appendf(sheet, ":root { --brand: %s; }\n", v.Accent)
	}
	return v.sendBytes("text/css; charset=utf-8", sheet)
}

// Lang returns the code of the page's language.
func (v *visit) Lang() string { return v.wording().Code }

// T returns a text in the page's language.
func (v *visit) T(key string) (string, error) {
	if text, ok := v.wording().Texts[key]; ok {
		return text, nil
	}
	return "", fmt.Errorf("languages/%s.json lacks %q", v.Lang(), key)
}

// Counted returns a number and its noun, which has a text for one and for others.
func (v *visit) Counted(n int, noun string) (string, error) {
	if n != 1 {
		noun += ".other"
	}
	text, err := v.T(noun)
	return v.Number(n) + " " + text, err
}

// Number groups a count's thousands.
func (v *visit) Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s%s%03d", v.Number(n/1000), v.wording().Thousands, n%1000)
}

// When spells a day, a month or a year that is given as in ISO 8601.
func (v *visit) When(iso string) string {
	if t, err := time.Parse(time.DateOnly, iso); err == nil {
		return fmt.Sprint(t.Day(), " ", v.wording().Months[t.Month()-1], " ", t.Year())
	}
	if t, err := time.Parse("2006-01", iso); err == nil {
		return fmt.Sprint(v.wording().Months[t.Month()-1], " ", t.Year())
	}
	return iso
}

// LanguageName returns what the page's language calls another.
func (v *visit) LanguageName(code string) string { return cmp.Or(v.wording().Languages[code], code) }

// Of returns the query string that picks a member's entries.
func (v *visit) Of(m *portal.Member) string { return "?member=" + strconv.FormatInt(m.ID, 10) }

// initial stands in for the icon of a member that has none.
func initial(title string) string {
	for _, r := range title {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "•"
}
