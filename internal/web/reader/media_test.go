package reader_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// A studio is a site with a podcast, pictures and a frame. It notes who asks for what.
type studio struct {
	URL   string
	asked sync.Map // a path's latest http.Header
}

const studioFeed = `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Studio</title><link>SITE/</link>
<itunes:image href="SITE/cover.png"/>
<item><title>Ten quiet minutes</title><link>SITE/quiet</link><pubDate>Tue, 02 Jan 2024 10:00:00 GMT</pubDate>
	<enclosure url="SITE/quiet.wav" type="audio/wav" length="1"/><itunes:duration>10:00</itunes:duration></item>
<item><title>Pictures &lt; words</title><link>SITE/pictures?utm_source=feed</link><pubDate>Mon, 01 Jan 2024 10:00:00 GMT</pubDate>
	<source url="SITE/wire.xml">The Wire</source><description><![CDATA[
	<p onclick="window.broken = true">Look.<script>window.broken = true</script></p>
	<img src="SITE/photo.png" alt="A photo"><img src="SITE/pixel.png" width="1" height="1">
	<iframe src="SITE/frame" title="A film"></iframe>]]></description></item>
</channel></rss>`

func newStudio(t *testing.T) *studio {
	s := new(studio)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.asked.Store(r.URL.Path, r.Header)
		switch path := r.URL.Path; {
		case path == "/feed.xml":
			fmt.Fprint(w, strings.ReplaceAll(studioFeed, "SITE", s.URL))
		case path == "/quiet.wav":
			http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(silence(600)))
		case strings.HasSuffix(path, ".png"):
			w.Header().Set("Content-Type", "application/octet-stream")
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 90, 90)))
		default:
			fmt.Fprint(w, "<!doctype html><title>A page</title>")
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// request returns the header with which a path was last asked for, or nil.
func (s *studio) request(path string) http.Header {
	header, _ := s.asked.Load(path)
	h, _ := header.(http.Header)
	return h
}

// silence returns a WAV file.
func silence(seconds int) []byte {
	const rate = 8000
	size, le := uint32(seconds*rate), binary.LittleEndian
	wav := le.AppendUint32([]byte("RIFF"), 36+size)
	wav, _ = binary.Append(append(wav, "WAVEfmt "...), le, []uint32{16, 1<<16 | 1, rate, rate, 8<<16 | 1})
	return append(le.AppendUint32(append(wav, "data"...), size), bytes.Repeat([]byte{128}, int(size))...)
}

func TestAnEntryTellsOtherSitesNothingUnasked(t *testing.T) {
	d, site := newDesk(t), newStudio(t)
	webtest.Subscribe(t, d.user, site.URL+"/feed.xml", "")
	b := d.signIn()
	b.Press("jj")
	b.See("#title", "Pictures < words")
	b.See(".byline", "via The Wire")
	b.Click(".body p")
	b.Until(`document.querySelector(".body img").naturalWidth === 90 && !window.broken`)
	b.Shot("embed")
	if link := browser.Value[string](b, `document.querySelector("#original").href`); link != site.URL+"/pictures" {
		t.Errorf("the link is %s", link)
	}
	if h := site.request("/photo.png"); !strings.HasPrefix(h.Get("User-Agent"), "Sheaf") || h.Get("Referer")+h.Get("Cookie") != "" {
		t.Errorf("the photo was asked for with %v", h)
	}
	for _, path := range []string{"/pixel.png", "/frame", "/quiet.wav"} {
		if site.request(path) != nil {
			t.Errorf("%s was asked for", path)
		}
	}

	b.Click(`.embed[data-host="127.0.0.1"]`)
	b.See("iframe[sandbox]", "")
	webtest.Eventually(t, "the frame", func() bool { return site.request("/frame") != nil })
	if referrer := site.request("/frame").Get("Referer"); referrer != "" {
		t.Errorf("the frame was told of %s", referrer)
	}
}

func TestThePlayerRemembersItsPlaceAndSpeed(t *testing.T) {
	d, site := newDesk(t), newStudio(t)
	webtest.Subscribe(t, d.user, site.URL+"/feed.xml", "")
	b := d.signIn()
	const audio = `document.querySelector("audio")`
	b.See("#rows .length", "10 min")
	b.Press("j")
	b.Until(`document.querySelector(".player img").naturalWidth === 90`)
	b.Press("p")
	b.Until(audio + ".currentTime > 0")
	b.Click(`[data-skip="30"]`)
	b.Click(`[data-skip="30"]`)
	b.Until(`(document.querySelector(".player select").focus(), true)`)
	b.Press("2")
	b.Until(audio + ".playbackRate === 2")
	b.Shot("player")

	b.Click(`[data-command="next"]`)
	b.See("#dock", "Ten quiet minutes")
	b.Until("!" + audio + ".paused")
	b.Shot("dock")
	b.Click("#dock [data-stop]")
	b.Gone(".player")
	webtest.Eventually(t, "the place and the speed", func() bool {
		return must(d.user.Items(t.Context(), store.Query{})).Items[0].Played[0] >= 60 && must(d.user.Preferences(t.Context())).Speed == 2
	})

	b.Open(d.URL + "/all")
	b.Press("j")
	b.See(".controls", "1 min played of 10 min")
	b.Press("p")
	b.Until(audio + ".readyState > 2 && " + audio + ".playbackRate === 2")
	if at := browser.Value[float64](b, audio+".currentTime"); at < 60 {
		t.Errorf("it went on from %.0f s", at)
	}
}

func TestTheProxyFetchesOnlySignedImages(t *testing.T) {
	d, site := newDesk(t), newStudio(t)
	client, proxy := d.session("admin"), must(d.App.ImageProxy(t.Context()))
	through := func(address, signedFor string) string {
		return "GET /image?url=" + address + "&signature=" + proxy.Sign(signedFor)
	}
	photo, other, page := site.URL+"/photo.png", site.URL+"/other.png", site.URL+"/page"
	reply := client.Do(through(photo, photo), "").Want(http.StatusOK, "PNG")
	if h := reply.Header; h.Get("Content-Type") != "image/png" || !strings.Contains(h.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("the image came with %v", h)
	}
	client.Do(through(other, photo), "").Want(http.StatusForbidden)
	d.Client(t).Do(through(other, other), "").Want(http.StatusSeeOther)
	client.Do(through(page, page), "").Want(http.StatusUnprocessableEntity, "does not lead to an image")

	guarded := must(app.New(d.Store, fetch.New(fetch.Options{Offline: true})).ImageProxy(t.Context()))
	if _, _, err := guarded.Fetch(t.Context(), other, guarded.Sign(other)); !errors.Is(err, fetch.ErrPrivate) {
		t.Errorf("a server that has not opened loopback gave %v", err)
	}
	if site.request("/other.png") != nil {
		t.Error("a refused image was fetched")
	}
}
