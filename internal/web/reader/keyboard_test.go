package reader_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
)

// exampleEntries is how many the sample sites have. Two of them are one story.
const exampleEntries = 18

func TestSignInOpenAnEntryAndMarkItRead(t *testing.T) {
	d := newDesk(t)
	d.follow("", examples()...)
	b := d.signIn()
	b.See(`#sources [href="/unread"] .count`, "18")
	b.Click("#rows li:nth-child(2) a")
	b.See("#title", "The curlews are back")
	b.See(".byline", "The wardens’ hut")
	b.See("#comments", "Comments")
	b.See(".keywords", "autumn")
	b.See(".rights", "© 2026 Saltmarsh Notes")
	b.See(`#sources [href="/unread"] .count`, "17")
	b.Shot("examples")
	d.await(unread(), exampleEntries-1)

	b.Click(`[data-command="toggleRead"]`)
	d.await(unread(), exampleEntries)
	b.Click(`[data-command="toggleRead"]`)
	d.await(unread(), exampleEntries-1)
}

func TestAMorningByKeyboardAlone(t *testing.T) {
	d := newDesk(t)
	d.follow("", examples()...)
	b := d.signIn()
	b.Until("window.samePage = true")
	if rows := browser.Value[int](b, `document.querySelectorAll("#rows li").length`); rows != exampleEntries-1 {
		t.Errorf("the list has %d rows, want one for each story", rows)
	}

	b.Press("?")
	b.See("#help", "Mark all read")
	b.Shot("help")
	b.Press("j" + kb.Escape) // no key acts behind the help
	b.Gone("#help")

	b.Press("j")
	b.See("#title", "Welcome to Sheaf")
	b.Until(`document.activeElement.localName === "article"`)
	b.Press(" ") // a short entry gives way to the next
	b.See("#title", "The curlews")
	b.Press(" ") // a long one scrolls
	b.Until(`document.querySelector("article").scrollTop > 0`)
	b.Press("st")
	b.Press("birds, jam" + kb.Enter) // letters in a field are no commands
	b.See("#sources", "birds")
	d.await(store.Filter{Tag: "jam", Starred: new(true)}, 1)
	b.Press("km")
	b.See("#title", "Welcome to Sheaf")
	b.See(`[data-command="toggleRead"][aria-pressed="true"]`, "")
	d.await(unread(), exampleEntries-1)

	b.Press("/sea wall reopens" + kb.Enter)
	b.See("#rows mark", "reopens")
	b.Press("j")
	b.See(".also", "Also in")
	d.await(unread(), exampleEntries-3) // both copies

	b.Press("/foret" + kb.Enter)
	b.See("#rows mark", "forêts")
	b.Press("/curlwes" + kb.Enter)
	b.See(".empty", "Did you mean curlew")

	b.Press("gs")
	b.See("#list-title", "Starred")
	b.See("#rows", "The curlews")
	b.Press("J")
	b.See("#list-title", "All")
	b.Press("gu")
	b.See("#list-title", "Unread")

	b.Press("A")
	b.See(".empty", "All caught up")
	b.See("#notice", "Marked 15 entries read.")
	b.Shot("caught-up")
	d.await(unread(), 0)
	b.Press("z")
	b.See("#rows", "Samphire")
	d.await(unread(), exampleEntries-3)

	b.Until(`!document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "о", code: "KeyJ", bubbles: true, cancelable: true}))`)
	b.See("#title", "Welcome to Sheaf") // j, on a Russian layout

	b.Until("window.samePage")
	b.Press("a")
	b.Until(`document.activeElement.name === "url"`)
	b.Press(kb.Escape + "gh")
	b.See(".health", "Saltmarsh Notes")
}
