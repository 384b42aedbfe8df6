package page

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

const (
	testBase = "https://user:secret@example.org/blog/post"
	rel      = ` rel="noopener noreferrer"`
)

var sanitizeCases = []struct{ name, in, html, text string }{
	{"plain markup stays", `<p>One <em>two</em></p><p>three</p>`, `<p>One <em>two</em></p><p>three</p>`, "One two\nthree"},
	{"inline tags do not part words", `un<b>believ</b>able`, `un<b>believ</b>able`, "unbelievable"},
	{"space collapses in the text", "a \n\t b<br> c", "a \n\t b<br> c", "a b\nc"},
	{"entities", `1 < 2 &amp; caf&eacute;`, `1 &lt; 2 &amp; café`, "1 < 2 & café"},
	{"scripts and styles go whole", `a<script>x("<p>")</script><style>p{}</style><svg><svg></svg><text>t</text></svg>b`, `ab`, "ab"},
	{"XHTML's empty script", `<script src="x"/>kept`, `kept`, "kept"},
	{"handlers, styles and classes go", `<p onclick="x()" style="position:fixed" class="embed" id="app" dir="rtl">a</p>`, `<p dir="rtl">a</p>`, "a"},
	{"unknown tags are unwrapped", `<font color=red><x-y>a</x-y></font>`, `a`, "a"},
	{"a tag named in a sentence", `The <title> and <textarea> tags <b>b</b>`, `The  and  tags <b>b</b>`, "The and tags b"},
	{"a whole page", `<html><head><title>T</title><base href="//x.example"></head><body><main>a</main></body>`, `<div>a</div>`, "a"},
	{"relative link, without the base's password", `<a href="../a b?x=1&y=2">l</a>`, `<a href="https://example.org/a%20b?x=1&amp;y=2"` + rel + `>l</a>`, "l"},
	{"script links", `<a href=" JaVa&#9;script:x()">a</a><a href="data:text/html,x">b</a>`, `<a>a</a><a>b</a>`, "ab"},
	{"tracking parameters", `<a href="https://a.example/?utm_source=x&id=3&fbclid=y#z">l</a>`, `<a href="https://a.example/?id=3#z"` + rel + `>l</a>`, "l"},
	{"quotes in attributes", `<abbr title='"><script>'>a</abbr>`, `<abbr title="&#34;&gt;&lt;script&gt;">a</abbr>`, "a"},
	{"image", `<img src="/i.png" srcset="/j.png 2x" alt="A">`, `<img src="https://example.org/i.png" loading="lazy" alt="A">`, ""},
	{"lazy image, once", `<img src="data:image/gif;base64,R0" data-src="/i.png"><noscript><img src="/i.png"></noscript>`, `<img src="https://example.org/i.png" loading="lazy">`, ""},
	{"tracking pixels", `<img src="/t" width="1" height="1"><img src="/u" style="display: none"><img src="https://pixel.wp.com/b.gif">`, ``, ""},
	{"SVG as data", `<img src="data:image/svg+xml;base64,AA">`, ``, ""},
	{"iframe", `<iframe src="//video.example/1" title="A talk">no frames</iframe>`, `<a class="embed" href="https://video.example/1"` + rel + `>A talk</a>`, ""},
	{"video waits to be played", `<video autoplay><source src="v.mp4"></video>`, `<video controls preload="none"><source src="https://example.org/blog/v.mp4"></video>`, ""},
	{"footnotes", `<a href="#n1">1</a><a href="#top">t</a><p id="n1">n</p>`, `<a href="#entry-n1">1</a><a href="https://example.org/blog/post#top"` + rel + `>t</a><p id="entry-n1">n</p>`, "1t\nn"},
	{"stray and missing end tags", `</div><ul><li>a<li><b>b</ul><p>c<p>d`, `<ul><li>a</li><li><b>b</b></li></ul><p>c</p><p>d</p>`, "a\nb\nc\nd"},
	{"headings do not nest", `<h1>a<div><h2>b</h2></div></h1>`, `<h1>a<div></div></h1><h2>b</h2>`, "a\nb"},
	{"table", `<td>x<table><tr><td>a<td>b<tr><td>c</table>`, `x<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>`, "x\na\nb\nc"},
	{"mathematics", `<math><mi>x</mi><annotation>\x</annotation></math>`, `<math><mi>x</mi></math>`, "x"},
	{"an unclosed element that would be dropped", `<select></SELECT>A <select> or <template><p>b<svg><path d="x"><p>c`, `A  or <p>b</p><p>c</p>`, "A or\nb\nc"},
	{"an unclosed script", `a<script>x("<b>")`, `a`, "a"},
	{"no raw text in SVG", `<svg><style>p{}</svg>a`, `a`, "a"},
	{"end tags that break a line", `a</br>b</p>c<p><div>d</div></p>`, `a<br>b<br>c<p></p><div>d</div>`, "a\nb\nc\nd"},
	{"any heading's end tag", `<h1>a</h2>b`, `<h1>a</h1>b`, "a\nb"},
	{"a tag that ends noscript inside a value", `<noscript><p title="</noscript><img onerror=x>">`, `<p title="&lt;/noscript&gt;&lt;img onerror=x&gt;"></p>`, ""},
	{"a script that comments out its end", `<script><!--<script></script>x</script>a`, `a`, "a"},
	{"a hidden scheme", `<a href="&#1;javascript:x">a</a><a href="javascript&colon;x">b</a>`, `<a>a</a><a>b</a>`, "ab"},
	{"a repeated attribute", `<a href="/a" href="javascript:x">a</a>`, `<a href="https://example.org/a"` + rel + `>a</a>`, "a"},
	{"bytes that no store takes", "a\x00b\xff", "ab\uFFFD", "ab\uFFFD"},
}

func TestSanitize(t *testing.T) {
	for _, tt := range sanitizeCases {
		t.Run(tt.name, func(t *testing.T) {
			if got, want := Sanitize(tt.in, testBase), (Content{tt.html, tt.text}); got != want {
				t.Errorf("Sanitize(%q)\n got %q\nwant %q", tt.in, got, want)
			}
		})
	}
}

func TestAnEmbedSurvivesASecondPass(t *testing.T) {
	first := Sanitize(`<p>Watch <iframe src="//video.example/1" title="A talk"></iframe> today</p>`, testBase)
	if second := Sanitize(first.HTML, ""); second != first || first.Text != "Watch today" {
		t.Errorf("first %q, then %q", first, second)
	}
}

func TestSanitizeDropsWhatStaysRelative(t *testing.T) {
	for _, base := range []string{"", "file:///home/feed.xml", "feed.xml"} {
		if got := Sanitize(`<a href="/logout">a</a><img src="/x">`, base).HTML; got != "<a>a</a>" {
			t.Errorf("base %q: got %q", base, got)
		}
	}
}

func TestSanitizeBoundsDepth(t *testing.T) {
	got := Sanitize(strings.Repeat("<div>", 100_000)+"deep", "")
	if n := strings.Count(got.HTML, "<div>"); n != maxDepth || got.Text != "deep" {
		t.Errorf("%d levels and text %q", n, got.Text)
	}
}

func TestSanitizeBoundsSize(t *testing.T) {
	base := "https://example.org/" + strings.Repeat("a", maxBase-100) + "/"
	for name, in := range map[string]string{"long": "<b>" + strings.Repeat("é", MaxBytes/2), "growing": strings.Repeat("<a href=x>", 100_000)} {
		got := Sanitize(in, base).HTML
		if len(got) > MaxBytes+2*maxBase || !strings.HasSuffix(got, ">"+cutNotice) || !utf8.ValidString(got) {
			t.Errorf("%s: %d bytes, ending in %q", name, len(got), got[len(got)-100:])
		}
	}
	if got := Sanitize("<a href=x>", base+strings.Repeat("a", 100)).HTML; got != "<a></a>" {
		t.Errorf("an overlong base was used: %.100s", got)
	}
}

func TestExcerpt(t *testing.T) {
	for in, want := range map[string]string{
		"short\ntext":            "short text",
		"several words too many": "several…",
		"一二三四五六七八九十一二三":          "一二三四五六七八九十一…",
	} {
		if got := Excerpt(in, 12); got != want {
			t.Errorf("Excerpt(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzSanitize(f *testing.F) {
	for _, tt := range sanitizeCases {
		f.Add(tt.in)
	}
	f.Add(`<li><div><li></li></div></li><table><div><table></table></div></table>`)
	f.Add(`<math><mtext><table><mglyph><style><!--</style><img title="--><img src=x onerror=y>">`)
	f.Fuzz(checkHarmless)
}

func TestSanitizeTagSoup(t *testing.T) {
	names := strings.Fields(`a b p div li ul dl dt dd table tr td th tbody caption h1 h2 pre details summary ruby rt math mi mtext mtable
		mglyph svg style script title textarea noscript iframe template select option form button img video source br hr section`)
	pieces := []string{"x", " ", "<", "&lt;", "<!--", "-->", `"`, `<img src=x onerror=y>`, `<a href="javascript:x" id=a>`, `<a href="#a">`}
	for _, name := range names {
		pieces = append(pieces, "<"+name+">", "<"+name+" src=/x>", "</"+name+">", "<"+name+"/>")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		var soup strings.Builder
		for range random.IntN(30) {
			soup.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkHarmless(t, soup.String())
	}
}

// checkHarmless judges the output as a browser would read it inside a page.
func checkHarmless(t *testing.T, in string) {
	got := Sanitize(in, testBase)
	if !utf8.ValidString(got.HTML) || !utf8.ValidString(got.Text) || strings.Contains(got.HTML+got.Text, "\x00") {
		t.Fatalf("bad bytes in %q", got)
	}
	doc, err := html.Parse(strings.NewReader("<div>" + got.HTML + "</div>"))
	if err != nil {
		t.Fatal(err)
	}
	body := doc.FirstChild.LastChild
	if body.FirstChild != body.LastChild {
		t.Fatalf("%q leaves its container", got.HTML)
	}
	for n := range body.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && ruleFor([]byte(n.Data))&keep == 0 {
			t.Fatalf("%q holds %q", got.HTML, n.Data)
		}
		for _, a := range n.Attr {
			address := a.Key == "href" || a.Key == "src" || a.Key == "poster"
			harmless := SafeURL(a.Val) != "" || strings.HasPrefix(a.Val, "#"+idPrefix) || n.Data == "img" && strings.HasPrefix(a.Val, "data:image/")
			if strings.HasPrefix(a.Key, "on") || a.Key == "style" || address && !harmless {
				t.Fatalf("%q holds %s=%q", got.HTML, a.Key, a.Val)
			}
		}
	}
}

func BenchmarkSanitize(b *testing.B) {
	paragraph := "<p>" + strings.Repeat("Some ordinary words of an entry, ", 12) + `<a href="/more?id=1">a link</a> &amp; <em>stress</em>.</p>` + "\n"
	in := `<img src="/img/1.jpg" alt="">` + strings.Repeat(paragraph, 6) + "<script>x()</script>"
	b.SetBytes(int64(len(in)))
	b.ReportAllocs()
	for b.Loop() {
		Sanitize(in, testBase)
	}
}
