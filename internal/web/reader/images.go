package reader

import (
	"html/template"
	"strings"

	"golang.org/x/net/html"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"

	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// imageProxy returns a function that gives an image's address on this server.
func (v *visit) imageProxy() (func(source string) string, error) {
	proxy, err := v.site.App.ImageProxy(v.ctx)
	return func(source string) string {
		if !fetch.IsURL(source) {
			return ""
		}
		return v.site.Path(address("/image", "signature", proxy.Sign(source), "url", source))
	}, err
}

// shown prepares sanitized HTML for the page: its images come through the
// proxy, and its links open beside the reader.
func shown(sanitized string, proxied func(string) string) template.HTML {
	if !strings.Contains(sanitized, "<") {
		sanitized = typeset(html.UnescapeString(sanitized))
	}
	var out strings.Builder
	z := html.NewTokenizer(strings.NewReader(sanitized))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind != html.StartTagToken {
			out.Write(z.Raw())
			continue
		}
		tag := z.Token()
		for i, a := range tag.Attr {
			switch {
			case !fetch.IsURL(a.Val):
			case a.Key == "poster", a.Key == "src" && tag.Data == "img":
				tag.Attr[i].Val = proxied(a.Val)
			case a.Key == "href":
				tag.Attr = append(tag.Attr, html.Attribute{Key: "target", Val: "_blank"})
				if tag.Attr[0] == (html.Attribute{Key: "class", Val: page.EmbedClass}) {
					tag.Attr = append(tag.Attr, html.Attribute{Key: "data-host", Val: hostOf(a.Val)})
				}
			}
		}
		out.WriteString(tag.String())
	}
	return template.HTML(out.String())
}

func image(v *visit) error {
	proxy, err := v.site.App.ImageProxy(v.ctx)
	if err != nil {
		return err
	}
	mediaType, data, err := proxy.Fetch(v.ctx, v.value("url"), v.value("signature"))
	if err == nil {
		v.sendImage(mediaType, data)
	}
	return err
}

func icon(v *visit) error {
	found, err := v.user.Icon(v.ctx, v.id())
	if err == nil {
		v.sendImage(found.Type, found.Data)
	}
	return err
}

// sendImage sends another site's bytes.
func (v *visit) sendImage(mediaType string, data []byte) {
	v.w.Header().Set("Content-Security-Policy", site.ImagePolicy)
	v.w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	v.w.Header().Set("Cache-Control", "private, max-age=604800")
	v.send(mediaType, data)
}
