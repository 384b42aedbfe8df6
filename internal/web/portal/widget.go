package portal

import (
	"html"
	"net/url"
	"strconv"
)

// widgetLength is the usual number of headlines in a widget.
const widgetLength = 5

// A widget is what another site's page shows.
type widget struct {
	// Asking has the search, the member and the limit.
	Asking asking
	// Show is "headlines", "excerpts" or "search"; Theme is "light", "dark" or "auto".
	Show, Theme string
}

func (v *visit) widget() widget {
	given := v.r.URL.Query()
	w := widget{Asking: v.asking(), Show: "headlines", Theme: "light"}
	if show := given.Get("show"); show == "excerpts" || show == "search" {
		w.Show = show
	}
	if theme := given.Get("theme"); theme == "dark" || theme == "auto" {
		w.Theme = theme
	}
	if w.Asking.number("limit") <= 0 {
		w.Asking["limit"] = []string{strconv.Itoa(widgetLength)}
	}
	return w
}

// Query returns the query string that asks for the widget.
func (w widget) Query() string {
	return w.Asking.OnPage(1) + "&" + url.Values{"show": {w.Show}, "theme": {w.Theme}}.Encode()
}

func embedPage(v *visit) (err error) {
	page := struct {
		widget
		Found *found
	}{widget: v.widget()}
	if page.Show != "search" || page.Asking.Get("q") != "" {
		if page.Found, err = v.find(page.Asking, widgetLength, nil); err != nil {
			return err
		}
	}
	return render(v, "embed", page)
}

func widgetPage(v *visit) error {
	w := v.widget()
	return render(v, "widget", struct {
		widget
		Script, Frame string
	}{
		widget: w,
		Script: `<script src="` + html.EscapeString(v.URL("embed.js")+w.Query()) + `" async></script>`,
		Frame: `<iframe src="` + html.EscapeString(v.URL("embed")+w.Query()) + `" title="` + html.EscapeString(v.Title) +
			`" style="width:100%;height:24em;border:0"></iframe>`,
	})
}
