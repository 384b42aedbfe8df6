package fetch

import (
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
)

// Charset returns the character set that Content-Type names, or "".
func Charset(header http.Header) string {
	_, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return params["charset"]
}

// HeaderLinks reads the Link headers (RFC 8288) of an answer from base. A link
// with several relations is given once for each, in lower case.
func HeaderLinks(header http.Header, base *url.URL) (links []feed.Link) {
	rest := strings.Join(header["Link"], ",")
	for {
		var ref, params string
		_, rest, _ = strings.Cut(rest, "<")
		if ref, rest, _ = strings.Cut(rest, ">"); rest == "" {
			return links
		}
		params, rest = cutUnquoted(rest, ',')
		target, err := base.Parse(strings.TrimSpace(ref))
		if err != nil {
			continue
		}
		// mime.ParseMediaType would refuse the common type=application/rss+xml.
		values := map[string]string{}
		for params != "" {
			var param string
			param, params = cutUnquoted(params, ';')
			name, value, _ := strings.Cut(param, "=")
			values[strings.ToLower(strings.TrimSpace(name))] = strings.Trim(value, ` "`)
		}
		for rel := range strings.FieldsSeq(strings.ToLower(values["rel"])) {
			links = append(links, feed.Link{Href: target.String(), Rel: rel, Type: strings.ToLower(values["type"]), Title: values["title"]})
		}
	}
}

// cutUnquoted cuts s at the first separator that is outside double quotes.
func cutUnquoted(s string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case s[i] == '\\' && quoted:
			i++
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
