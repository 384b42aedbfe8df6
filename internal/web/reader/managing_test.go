package reader_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestSubscribeByBookmarkletThenFetchTheFullText(t *testing.T) {
	d, origin := newDesk(t), webtest.NewOrigin(t)
	origin.Publish("news", "Ferry returns", "Tide tables")
	b := d.signIn()
	b.Click(".empty .button")
	b.See("#bookmarklet", "")
	b.Shot("subscribe")
	bookmarklet := browser.Value[string](b, `document.querySelector("#bookmarklet").href`)
	b.Open(origin.URL)
	browser.Value[bool](b, "location.href = "+strconv.Quote(bookmarklet)+", true")
	b.Until(`document.activeElement.value === "` + origin.URL + `/"`)
	b.Press(kb.Enter)
	b.See(".preview", "Tide tables")
	b.Fill(`[name="folder"]`, "Town/Harbour")
	b.Shot("preview")
	d.await(store.Filter{}, 0)
	b.Click("#confirm")
	b.See("#list-title", "Harbour news")
	b.See(`[data-folder="Town/Harbour"]`, "Harbour news")

	b.Press("j")
	b.See(".body", "About Tide tables")
	b.Press("f")
	b.See(".body", webtest.ArticleText)

	origin.Publish("news", "Fog at dawn")
	b.Press("r")
	b.See("#rows", "Fog at dawn")
}

func TestALongListLoadsAsItIsReadAndSparesLateArrivals(t *testing.T) {
	d, origin := newDesk(t), webtest.NewOrigin(t)
	const entries = 120
	for i := range entries {
		origin.Publish("news", fmt.Sprint("Number ", i))
	}
	sub := webtest.Subscribe(t, d.user, origin.Publish("news"), "")
	b := d.signIn()
	b.Click("#rows li:nth-child(50) a")
	b.See("#title", "Number 70")
	b.Press("j")
	b.See("#title", "Number 69")

	origin.Publish("news", "Late arrival")
	must(d.user.RefreshNow(t.Context(), sub.ID))
	b.Press("A")
	b.See("#notice", "Marked 118 entries read.")
	b.See("#rows", "Late arrival")
	d.await(unread(), 1)
}

func TestSaveASearchAndMakeARuleOfIt(t *testing.T) {
	d := newDesk(t)
	d.follow("", examples()...)
	b := d.signIn()
	b.Press("/tide" + kb.Enter)
	b.See(".found", "2 results")
	b.Click(".menu summary")
	b.Fill(`.menu [name="title"]`, "Tides"+kb.Enter)
	b.See("#sources [aria-current]", "Tides")
	b.See("#rows", "tide table")

	b.Press("/the" + kb.Enter)
	b.Click(".found summary")
	b.Click(`.found a[href*="site%3Asaltmarsh"]`)
	b.See(".found", "5 results") // its own four, and the copy of one
	b.Click(".menu summary")
	b.Click(`.menu a[href^="/rules"]`)
	b.Fill(`[name="q"]`, "title:samphire"+kb.Tab+kb.Tab+"H")
	b.Click(`[name="existing"]`)
	b.Click(".rule .primary")
	b.See(".records", "title:samphire")
	b.Shot("rules")
	d.await(store.Filter{}, exampleEntries-1)
	b.Click(".records button")
	d.await(store.Filter{}, exampleEntries)
}

func TestImportAListOfManyFeeds(t *testing.T) {
	d, origin := newDesk(t), webtest.NewOrigin(t)
	const feeds = 510
	var outlines strings.Builder
	for i := range feeds {
		fmt.Fprintf(&outlines, `<outline text="Feed %d" xmlUrl="%s"/>`, i, origin.Publish(fmt.Sprint("f", i)))
	}
	list := filepath.Join(t.TempDir(), "feeds.opml")
	text := `<opml version="2.0"><body><outline text="Many">` + outlines.String() + `</outline><outline xmlUrl="file:///feed.xml"/></body></opml>`
	if err := os.WriteFile(list, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	b := d.signIn()
	b.Click(`.empty [href="/transfer"]`)
	b.See("h1", "Import and export")
	b.Do(chromedp.SetUploadFiles(chromedp.CSS(`[action$="/feeds"] input`), []string{list}))
	b.Click(`[action$="/feeds"] button`)
	b.See(".note", "Subscribed to 510 new feeds.")
	b.See(".note li", "file:///feed.xml")
	b.Shot("transfer")

	b.Gone(`#sources a[href^="/feed/"]`) // so many are listed only on demand
	b.Click(".twist")
	b.See(`[data-folder="Many"]`, "Feed 509")
}

func TestTheReaderWorksUnderASubPath(t *testing.T) {
	d := newDesk(t, func(s *site.Site) { s.Public = &url.URL{Scheme: "http", Host: "sheaf.example.org", Path: "/reading"} })
	d.URL += "/reading"
	d.follow("", examples()...)
	b := d.signIn()
	b.Press("js")
	d.await(starred(), 1)
	b.Press("gs")
	b.See(`#sources [aria-current][href="/reading/starred"]`, "1")
	b.Until(`[...document.querySelectorAll("[href^='/'], [src^='/'], [action]")].every(e => /"\/reading\//.test(e.cloneNode().outerHTML))`)
}
