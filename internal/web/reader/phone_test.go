package reader_test

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
)

func TestAMorningOnAPhone(t *testing.T) {
	d := newDesk(t)
	d.follow("Samples/All of them", examples()...)
	b := d.signIn()
	b.Phone()
	only := func(pane string) {
		t.Helper()
		b.See(pane, "")
		b.Gone(":is(#sidebar, #list, #main):not(" + pane + ")")
		b.Until(`[document.documentElement, ...document.querySelectorAll(".scroller")].every(e => e.scrollWidth <= e.clientWidth)`)
	}
	only("#list")

	b.Tap("#rows li:nth-child(10) a")
	only("#main")
	b.See("#title", "tide table")
	b.Tap(`[data-command="toggleStar"]`)
	b.Tap(`[data-command="next"]`)
	b.See("#title", "Town clock")
	d.await(starred(), 1)
	d.await(unread(), exampleEntries-2)

	b.Until("(history.back(), true)") // one step back, however many entries were read
	only("#list")
	b.Until(`document.querySelector("#list .scroller").scrollTop > 0`)

	b.Tap(`[data-command="sources"]`)
	only("#sidebar")
	b.Tap(`[data-folder="Samples"] > .twist`)
	b.Gone(`#sources a[href^="/feed/"]`)
	b.Tap(`[data-folder="Samples"] > .twist`)
	b.Tap(`[data-folder="Samples"] > a`)
	only("#list")
	b.See("#list-title", "Samples")
	b.Tap(".menu summary")
	b.Tap(`[value="hide"]`)
	b.Gone(`#rows [data-unread="false"]`)
	b.Tap(`[data-action="read-all"] button`)
	b.See(".empty", "Nothing unread here")
	b.Tap("#notice button")
	d.await(unread(), exampleEntries-2)

	b.Tap(`[data-command="sources"]`)
	b.Tap(`#sidebar [href="/settings"]`)
	only("#main")
	for _, path := range []string{"/subscribe", "/health", "/feed/1/settings", "/rules", "/transfer", "/accounts"} {
		b.Open(d.URL + path)
		only("#main")
	}
}

func TestItCanBeInstalledAndFollowsDarkMode(t *testing.T) {
	b := newDesk(t).signIn()
	b.See(".empty", "Welcome to Sheaf")
	b.Shot("welcome")
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		result, err := chromedp.Call(ctx, page.GetInstallabilityErrors, cdp.Empty{})
		for _, obstacle := range result.InstallabilityErrors {
			t.Errorf("not installable: %s", obstacle.ErrorID)
		}
		return err
	}))
	const background = "getComputedStyle(document.body).backgroundColor"
	light := browser.Value[string](b, background)
	b.Dark(true)
	b.Until(background + " !== '" + light + "'")
}
