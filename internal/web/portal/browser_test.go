package portal_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestInABrowser(t *testing.T) {
	n := newNetwork(t, storetest.SQLite(t))
	b := browser.Start(t)

	// The owner's settings.
	b.Open(n.URL + "/publishing")
	b.Until(`document.activeElement.name === "name"`)
	b.Press("owner" + kb.Tab + webtest.Password + kb.Enter)
	b.Click(`form[action="/shares"] button`)
	b.See(".records a", "/s/")
	b.Shot("portal-publishing")
	b.Click(fmt.Sprintf(`a[href="/portal/%d"]`, n.folder))
	b.Click("#members summary")
	b.See("fieldset p", "Left out")
	b.Shot("portal-settings")
	b.Fill("[name=title]", "The Water Network")
	b.Fill(fmt.Sprintf("[name=category-%d]", n.members["/eau.xml"]), "Libraries")
	b.Press(kb.Enter)
	b.See("body", "The portal is published")

	// Search, filter and page.
	b.Open(n.URL + "/p/net")
	b.See(".brand", "The Water Network")
	b.Shot("portal-river")
	b.Fill("[name=q]", "water"+kb.Enter)
	b.See("h1", "30 results")
	b.See(".hit mark", "water")
	b.Shot("portal-search")
	b.Click("[rel=next]")
	b.See(".pager", "2 / 2")
	b.Until(`document.querySelectorAll(".hit").length === 10`)
	b.Click("#by-corpus a")
	b.See("h1", "2 results")
	b.Click("#by-year a")
	b.See("h1", "1 result")
	b.See(".hit", "Irrigation")
	b.Click(".picked a")
	b.Until(`location.search === "?q=water&year=2019"`)

	// Members, their statistics and a thesaurus.
	b.Click(`nav a[href$="/members"]`)
	b.See(".group", "Libraries")
	b.Shot("portal-members")
	b.Click(".card .member")
	b.See("table", "Handbooks")
	b.Shot("portal-member")
	b.Click(`a[href*="/thesauri/"]`)
	b.See(".terms", "Zone aride")
	b.Shot("portal-thesaurus")
	b.Click(".terms a")
	b.See("h1", "2 results")
	b.Dark(true)
	b.Open(n.URL + "/p/net/?view=sites")
	b.See(".card", "Mending a hand pump")
	b.Shot("portal-boxes-dark")
	b.Dark(false)

	// The widget, on a page of another origin.
	b.Open(n.URL + "/p/net/widget?q=tide&limit=3")
	b.Shot("portal-widget")
	line := browser.Value[string](b, `document.querySelector("#script").value`)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,"><style>a, li { color: red; font-size: 40px }</style><a href="#">Our club</a>`+line)
	}))
	defer host.Close()
	b.Open(host.URL)
	b.Until(`document.querySelector("iframe").title === "The Water Network" && document.querySelector("iframe").style.height.endsWith("px")`)
	b.Until(`document.styleSheets.length === 1 && getComputedStyle(document.querySelector("a")).fontSize === "40px"`)
	b.Shot("portal-embedded")
	b.Open(browser.Value[string](b, `document.querySelector("iframe").src`))
	b.Until(`document.querySelectorAll("li").length === 3`)
	b.See("li", "Tide table")
	b.Open(n.URL + "/p/net/embed?show=search")
	b.Fill("[name=q]", "puits"+kb.Enter)
	b.See(".hit", "Les puits du Sahel")

	b.Phone()
	for name, path := range map[string]string{"river": "", "search": "search?q=eau&ui=fr"} {
		b.Dark(name == "search")
		b.Open(n.URL + "/p/net/" + path)
		b.Until(`document.documentElement.scrollWidth <= innerWidth`)
		b.Shot("portal-phone-" + name)
	}
}
