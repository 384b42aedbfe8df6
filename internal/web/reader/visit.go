package reader

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A visit is one request on its way to an answer.
type visit struct {
	*reader
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	// user and clock are set once the visitor is known.
	user  *app.User
	clock clock
	// status and problem are those of a form that is being shown again.
	status  int
	problem string
}

// signedIn sends strangers to sign in first.
func signedIn(next handler) handler {
	return func(v *visit) (err error) {
		v.user, err = v.site.User(v.r)
		if errors.Is(err, fault.Unauthorized) && !v.scripted() {
			to := "/sign-in"
			if v.r.Method == http.MethodGet && v.r.URL.RequestURI() != "/" {
				to = address(to, "next", v.r.URL.RequestURI())
			}
			return v.redirect(to)
		} else if err != nil {
			return err
		}
		// FormValue takes a form that is too large or cut off for one whose fields were all cleared.
		if err := v.r.ParseForm(); err != nil && v.r.Method == http.MethodPost {
			return fault.Invalid.Errorf("the form cannot be read: %w", err)
		}
		v.clock = clock{v.site.App.Now().In(v.user.Location())}
		return next(v)
	}
}

// form shows a form's page again, with what was typed, if its action fails.
func form(action, page handler) handler {
	return func(v *visit) error {
		err := action(v)
		if err == nil || v.scripted() {
			return err
		}
		v.status, v.problem = v.site.Explain(v.r, err)
		return page(v)
	}
}

// scripted reports whether the page's script is asking, rather than the browser itself.
func (v *visit) scripted() bool { return v.r.Header.Get("X-Requested-With") == "sheaf" }

func (v *visit) value(name string) string { return v.r.FormValue(name) }

func (v *visit) checked(name string) bool { return v.value(name) != "" }

// number returns a field's value, or 0 if that is no number.
func (v *visit) number(name string) int64 { return numberIn(v.value(name)) }

// id returns the number in the path. Nothing has the id 0.
func (v *visit) id() int64 { return numberIn(v.r.PathValue("id")) }

func numberIn(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0
	}
	return n
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, v.site.Path(path), http.StatusSeeOther)
	return nil
}

// A notice tells what a form has done. Undo is the token that reverses it, if any.
type notice struct {
	Text string `json:"text"`
	Undo string `json:"undo,omitempty"`
}

const noticeCookie = "sheaf_notice"

// done ends a form: a script gets the notice, and a browser goes on to a page that shows it.
func (v *visit) done(path string, n notice) error {
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	if v.scripted() {
		v.send("application/json", text)
		return nil
	}
	if n.Text != "" {
		v.setNotice(url.QueryEscape(string(text)), 60)
	}
	return v.redirect(path)
}

// back is [visit.done] for the page that the form was on.
func (v *visit) back(n notice) error {
	from, err := url.Parse(v.r.Referer())
	if err != nil {
		from = &url.URL{}
	}
	return v.done(localPath(strings.TrimPrefix(from.RequestURI(), v.site.Path(""))), n)
}

func (v *visit) setNotice(value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{Name: noticeCookie, Value: value, Path: v.site.Path("/"), MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode})
}

// takeNotice returns the notice that the last form left, once.
func (v *visit) takeNotice() (n notice) {
	if cookie, err := v.r.Cookie(noticeCookie); err == nil {
		v.setNotice("", -1)
		text, _ := url.QueryUnescape(cookie.Value)
		_ = json.Unmarshal([]byte(text), &n) // a spoilt one shows nothing
	}
	return n
}

func (v *visit) send(mediaType string, body []byte) {
	v.w.Header().Set("Content-Type", mediaType)
	v.w.WriteHeader(v.status)
	_, _ = v.w.Write(body) // the visitor may have left
}

func (v *visit) fail(err error) {
	v.status, v.problem = v.site.Explain(v.r, err)
	if v.scripted() || !strings.Contains(v.r.Header.Get("Accept"), "text/html") || v.bare("error", http.StatusText(v.status), nil) != nil {
		http.Error(v.w, sentence(v.problem), v.status)
	}
}

func noPage(*visit) error { return fault.NotFound.Errorf("there is no such page") }

// localPath returns a path of this server, or "/" for what a browser could take for another host.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		return "/"
	}
	return path
}

// address adds pairs of names and values to a path, leaving out the empty ones.
func address(path string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			continue
		}
		separator := "?"
		if strings.Contains(path, "?") {
			separator = "&"
		}
		path += separator + pairs[i] + "=" + url.QueryEscape(pairs[i+1])
	}
	return path
}

// sentence gives an error's text a full stop, and a capital unless it begins with a name such as a host's.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, ".:/") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}
