package sheaf_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// inChannel starts its text on line 2.
func inChannel(text string) string { return "<rss><channel>\n" + text + "</channel></rss>" }

func inItem(text string) string { return inChannel("<item>\n" + text + "</item>") }

func titled(title string) string { return "<item><title>" + title + "</title></item>" }

// A repair's want has the entries' titles, links and summaries, then the problems.
var repairs = []struct{ name, in, want string }{
	{"bare ampersand", inItem("<title>é B&B &#x;</title>"), "[é B&B &#x;||] bare-ampersand@3:11 bare-ampersand@3:14"},
	{"bare less-than", inItem("<title>1 < 2 <3 <a b </title>"), "[1 < 2 <3 <a b||] bare-less-than@3:10 bare-less-than@3:14 bare-less-than@3:17"},
	{"address in angle brackets", inItem("<description><desk@example.org></description>"), "[||<desk@example.org>] bare-less-than@3:14"},
	{"HTML entity", inItem("<title>&eacute;&nope;</title>"), "[é&nope;||] undeclared-entity@3:8 undeclared-entity@3:16"},
	{"Netscape's entities are declared", `<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "x">` + inItem("<title>&eacute;</title>"), "[é||]"},
	{"declared entities", `<!DOCTYPE rss [<!-- ] --><!ENTITY a "x>"><!ENTITY % p "y"><!ENTITY b '&a;&a;'>]>` + inItem("<title>&b;</title>"), "[x>x>||]"},
	{"external entity", `<!DOCTYPE rss [<!ENTITY e SYSTEM "secret.txt">]>` + inItem("<title>a&e;</title>"), "[a||] undeclared-entity@3:9"},
	{"control character", inItem("<title>a\x08b&#1;c</title>"), "[abc||] control-character@3:9 bad-character-reference@3:10"},
	{"surrogate pair", inItem("<title>&#55357;&#56613;</title>"), "[🔥||] bad-character-reference@3:8"},
	{"line ends", "<rss>\r\n<item>\r<description>a\r\nb\rc&</description></item></rss>", "[||a\nb\nc&] bare-ampersand@5:2"},
	{"Latin-1 read as UTF-8", inItem("<title>caf\xe9</title>"), "[caf\ufffd||] invalid-bytes@3:11"},
	{"declared character set", `<?xml version="1.0" encoding="latin1"?>` + inItem("<title>caf\xe9\x92</title>"), "[café’||]"},
	{"bytes that do not fit it", `<?xml version="1.0" encoding="Shift_JIS"?>` + inItem("<title>\x93\xfa\xff</title>"), "[日\ufffd||] invalid-bytes@3:9"},
	{"unknown character set", `<?xml version="1.0" encoding="klingon"?>` + inItem("<title>é</title>"), "[é||] unknown-charset@1:41"},
	{"UTF-16 declared in ASCII", `<?xml version="1.0" encoding="UTF-16"?>` + inItem("<title>é</title>"), "[é||] wrong-charset@1:40"},
	{"mark outranks the declaration", "\ufeff" + `<?xml version="1.0" encoding="latin1"?>` + inItem("<title>é</title>"), "[é||]"},
	{"curly declaration in Windows-1252", "<?xml version=\x941.0\x94 encoding=\x94windows-1252\x94?>" + inItem("<title>\xe9</title>"), "[é||] bad-markup@1:1"},
	{"declaration with no question mark", `<?xml version="1.0">` + inItem("<title>a</title>"), "[a||] bad-markup@1:1"},
	{"script's warning first", "<br />\n<b>Notice</b>: x < y\n<?xml version='1.0' encoding='latin1'?>" + inItem("<title>\xe9</title>"),
		"[é||] junk-before-root@1:1 misplaced-declaration@3:1"},
	{"space before xml", `<? xml version="1.0" encoding="latin1"?>` + inItem("<title>\xe9</title>"), "[é||] bad-markup@1:1"},
	{"declaration in UTF-16 with no mark", strings.Join(strings.Split(`<?xml version="1.0" encoding="UTF-16"?>`+inItem("<title>a</title>"), ""), "\x00") + "\x00", "[a||]"},
	{"DOCTYPE with no closing quote", `<!DOCTYPE rss SYSTEM "a.dtd>` + inItem("<title>a</title>"), "[a||] bad-markup@1:29"},
	{"DOCTYPE with no end", `<!DOCTYPE rss SYSTEM "a.dtd"` + inItem("<title>a</title>"), "[a||] bad-markup@1:29"},
	{"no-break spaces in a tag", inItem("<link\u00a0href='/a'\u00a0rel='alternate'/>"), "[|/a|] bad-markup@3:1 bad-attribute@3:7 bad-attribute@3:17"},
	{"start tags with no end", inChannel("<item\n<link href='/a'\n<title>t</title></item>"), "[t|/a|] bad-markup@2:1 bad-markup@3:1 unclosed-element@3:1"},
	{"mistyped end of CDATA", inItem("<description><![CDATA[<p>a</p>]></description></item><item><title>b</title>"), "[||<p>a</p>] [b||] bad-markup@3:14"},
	{"instruction that is text", inItem("<title>Use <?php here</title></item><item><title>b</title>"), "[Use <?php here||] [b||] bare-less-than@3:12"},
	{"comment with no end", inChannel("<!-- a -><item><title>b</title></item>"), "[b||] bare-less-than@2:1"},
	{"channel in a namespace of its own", `<rss><channel xmlns="urn:x"><item><title>a</title></item></channel></rss>`, "[a||]"},
	{"summary in RSS is HTML", inItem("<summary>&lt;p>a</summary>"), "[||<p>a]"},
	{"JSON with comments", `{"items": [/* a */{"title": "a" // b` + "\n}]}", "[a||] bad-json@1:12 bad-json@1:33"},
	{"JSON with inner quotes", `{"items": [{"title": "a "b" c "d"", "url": "/a"}]}`, `[a "b" c "d"|/a|] bad-json@1:25`},
	{"JSON as JavaScript", `{"items": [{title: 'a "b"'}]}`, `[a "b"||] bad-json@1:13 bad-json@1:20`},
	{"JSON with a value missing", `{"items": [{"id": , "title": "a"}]}`, "[a||] bad-json@1:19"},
	{"JSON as Python", `{"items": [{"id": None, "title": "a"}]}`, "[a||] bad-json@1:19"},
	{"escaped CDATA in a title", inItem("<title>&lt;![CDATA[a]]&gt;</title>"), "[a||]"},
	{"comment's opener in a title", inItem("<title>a &lt;!-- b</title>"), "[a <!-- b||]"},
	{"junk last", inItem("") + "<!-- cached -->\n<script>", "[||] junk-after-root@4:1"},
	{"missing quote before an attribute", inItem(`<link href="/a rel="alternate"/>`), "[|/a|] bad-attribute@3:7"},
	{"missing quote at the tag's end", inItem(`<link href="/a /><title x="y">t</title>`), "[t|/a|] bad-attribute@3:7"},
	{"missing last quote of all", inItem(`<link href="/a/><title>t</title>`), "[t|/a|] bad-attribute@3:7"},
	{"curly quotes", inItem(`<link href=”/a b”/>`), "[|/a b|] bad-attribute@3:7"},
	{"no quotes", inItem(`<link href=/a />`), "[|/a|] bad-attribute@3:7"},
	{"quotes in a value", inItem(`<link href="/"a" b" rel="alternate"/>`), `[|/"a" b|] bad-attribute@3:7`},
	{"repeated attribute", inItem(`<link href="/a" href="/b"/>`), "[|/a|] bad-attribute@3:17"},
	{"undeclared prefix", inItem("<dc:title>t</dc:title>"), "[t||] undeclared-prefix@3:1"},
	{"raw HTML", inItem("<description><p>a &lt; b<br><img src=x alt>c</description>"),
		`[||<p>a &lt; b<br/><img src="x" alt=""/>c] bad-attribute@3:34 bad-attribute@3:40 unclosed-element@3:29 unclosed-element@3:25 unclosed-element@3:14`},
	{"unclosed leaf", inItem("<title>t\n<link>/a</link>"), "[t|/a|] unclosed-element@3:1"},
	{"leaf closed without its slash", inItem("<title>t<title><link>/a</link>"), "[t|/a|] unclosed-element@3:1 unclosed-element@3:9"},
	{"mistyped end tag", inItem("<title>t</titel><link>/a</link>"), "[t|/a|] stray-end-tag@3:9 unclosed-element@3:1"},
	{"end tag in capitals", inItem("<title>t</TITLE>"), "[t||] bad-markup@3:9"},
	{"empty element without its slash", inItem(`<enclosure url="/e"><title>t</title>`), "[t||] unclosed-element@3:1"},
	{"item in a namespace of its own", inChannel(`<item xmlns="urn:x"><title>a</title></item><item><title>b</title></item>`), "[a||] [b||]"},
	{"Atom entry in RSS", inChannel(`<entry><title>a</title><link href="/a"/></entry><item><link>/b</link></item>`), "[a|/a|] [|/b|]"},
	{"unclosed items", inChannel("<item><title>a</title>\n<item><title>b</title></item>\n<item><title>c</title>"),
		"[a||] [b||] [c||] unclosed-element@2:1 unclosed-element@4:1"},
	{"a sibling's name that is content", inItem("<description><title>x</title><![CDATA[<description>]]></description>"), "[||<title>x</title><description>]"},
	{"items after the root", inChannel(titled("a")) + "\n" + titled("b") + "</channel></rss>", "[a||] [b||] junk-after-root@3:1"},
	{"documents joined", inChannel(titled("a")) + "\n" + inChannel("<title>u</title>"+titled("a")+titled("b")), "[a||] [b||] junk-after-root@3:1"},
	{"end of an older, longer file", inChannel(titled("a")) + "\ntle></item>" + titled("b"), "[a||] junk-after-root@3:1"},
	{"document begun again inside an item", "<rss><channel>" + titled("a") + "<item><title>b</title><link>/\n" + `<?xml version="1.0"?>` + inChannel(titled("a")+titled("b")),
		"[a||] [b||] misplaced-declaration@2:1 unclosed-element@2:1 junk-after-root@2:22"},
	{"sitemap begun again between entries", "<urlset><url><loc>/a</loc></url>\n" + `<?xml version="1.0"?><urlset><url><loc>/a</loc></url><url><loc>/b</loc></url></urlset>`,
		"[|/a|] [|/b|] misplaced-declaration@2:1 unclosed-element@2:1 junk-after-root@2:22"},
	{"start of a feed as an example", inItem(`<title>a</title><description><?xml version="1.0"?><rss></description>`), "[a||<rss>] misplaced-declaration@3:30 unclosed-element@3:51"},
	{"page after the root", inChannel(titled("a")) + "\n<html><p>a & b<!-- " + titled("b") + " -->", "[a||] junk-after-root@3:1"},
	{"prefixed entries after the root", `<a:feed xmlns:a="http://www.w3.org/2005/Atom"/><a:entry><a:title>a</a:title></a:entry>`, "[a||] junk-after-root@1:48"},
	{"sitemaps joined", "<urlset><url><loc>/a</loc></url></urlset>\n<urlset><url><loc>/b</loc></url></urlset>", "[|/a|] [|/b|] junk-after-root@2:1"},
	{"JSON documents joined", `{"items": [{"title": "a"}]}` + "\n" + `{"items": [{"title": "a"}, {"title": "b"}]}`, "[a||] [b||] junk-after-root@2:1"},
	{"items in a wrapper", inChannel("<posts><page>" + titled("a") + "</page></posts>" + titled("b")), "[a||] [b||] misplaced-element@2:14"},
	{"item in the image", inChannel("<image>" + titled("a") + "</image>"), "[a||] misplaced-element@2:8"},
	{"item in an item", inItem("<title>a</title>" + titled("b")), "[a||] [b||] misplaced-element@3:17 stray-end-tag@3:46"},
	{"words that are called items", inChannel("<tags><item>a</item></tags><item><title>b</title><see>" + titled("c") + "</see></item>"), "[b||]"},
	{"entries in a wrapper", "<feed><entries><entry><title>a</title></entry></entries></feed>", "[a||] misplaced-element@1:16"},
	{"outlines in a wrapper and in the head", `<opml><head><outline text="a" xmlUrl="/a"/></head><group><outline text="b" xmlUrl="/b"/></group></opml>`,
		"[a||] [b||] misplaced-element@1:13"},
	{"fiches in a wrapper", `<base><corpus><fiches><fiche><titre>a</titre></fiche></fiches></corpus></base>`, "[a||] misplaced-element@1:23"},
	{"sitemap with parts forgotten", "<urlset><url>https://example.org/a</url>\n<loc>/b</loc><url><loc>/c</loc>\n<loc>/d</loc></url></urlset>",
		"[|https://example.org/a|] [|/b|] [|/c|] [|/d|] bad-value@1:9 misplaced-element@2:1 misplaced-element@3:1"},
	{"root in a wrapper", `<reply><rss version="2.0">` + titled("a") + "</rss></reply>", "[a||] junk-before-root@1:8 junk-after-root@1:62"},
	{"root in bare HTML", `<html><body><rss version="2.0">` + titled("a") + "</rss>", "[a||] junk-before-root@1:13"},
	{"unclosed CDATA before a closed one", inItem("<title><![CDATA[a</title></item><item><title><![CDATA[b]]></title>"), "[a||] [b||] bad-markup@3:8"},
	{"CDATA opener among items", inChannel(titled("a") + "<![CDATA[" + titled("b")), "[a||] [b||] bare-less-than@2:30"},
	{"unclosed comment before the root", "<!-- a\n" + inItem("<title>a</title>"), "[a||] bare-less-than@1:1 junk-before-root@1:1"},
	{"summary cut inside a tag", inItem(`<description>a <img alt='b</description></item><item><title>c</title>`), "[||a <img alt='b] [c||] bare-less-than@3:16"},
	{"summary cut inside a tag, with quotes to come", inItem(`<description><a href="b</description></item><item><title>"c"</title>`),
		`[||<a href="b] ["c"||] bare-less-than@3:14`},
	{"declaration with no closing quote", `<?xml encoding="<?>` + inItem("<title>a</title>"), "[a||] bad-markup@1:1"},
	{"item closed without its slash", inChannel("<item><title>a</title><item>" + titled("b")), "[a||] [b||] unclosed-element@2:1 unclosed-element@2:23"},
	{"unclosed element with a namespace of its own", inChannel(`<site xmlns="urn:x">1` + titled("a")), "[a||] unclosed-element@2:1"},
	{"example of a feed in CDATA", inItem("<description><![CDATA[<description>a</description><![CDATA[b]]></description>"), "[||<description>a</description><![CDATA[b]"},
	{"CDATA in CDATA", inItem("<description><![CDATA[a<![CDATA[b]]>c]]></description>"), "[||a<![CDATA[b]]>c] bad-markup@3:14"},
	{"mistyped start of CDATA", inItem("<title><! [cdata[a]]></title><link><!CDATA[/a]]></link>"), "[a|/a|] bad-markup@3:8 bad-markup@3:36"},
	{"escaped CDATA", inItem("<link>&lt;![CDATA[/a]]&gt;</link><description>&lt;![CDATA[b]]&gt;</description>"), "[|/a|b]"},
	{"unclosed comment before a closed one", inChannel("<!-- a ->" + titled("a") + "<!-- b -->"), "[a||] bare-less-than@2:1"},
	{"comment in a comment", inChannel("<!-- <!-- a -->" + titled("a") + "-->" + titled("b")), "[b||] bad-markup@2:1"},
	{"unclosed instruction before a closed one", inItem("<title><?php a</title></item><item><title>b?></title>"), "[<?php a||] [b?>||] bare-less-than@3:8"},
	{"backslashes in end tags", inItem(`<title>a<\title><link>/a<\/link>`), "[a|/a|] bad-markup@3:9 bad-markup@3:25"},
	{"quotes doubled by a spreadsheet", inItem(`<link href=""/a b""/>`), "[|/a b|] bad-attribute@3:7"},
	{"quotes escaped by a script", inItem(`<link href=\"/a\" rel=&quot;alternate&quot;/>`), "[|/a|] bad-attribute@3:7 bad-attribute@3:19"},
	{"link emptied by an HTML parser", inItem("<link/>https://example.org/a <title>a</title>"), "[a|https://example.org/a|]"},
	{"usual prefix with a wrong namespace", inItem(`<dc:title xmlns:dc="dublin">a</dc:title>`), "[a||]"},
	{"DOCTYPE with no bracket", `<!DOCTYPE rss [<!ENTITY a "b">` + inItem("<title>&a;</title>"), "[b||] bad-markup@1:31"},
	{"UTF-32", "\xff\xfe\x00\x00" + strings.Join(strings.Split(inItem("<title>a</title>"), ""), "\x00\x00\x00") + "\x00\x00\x00", "[a||]"},
	{"JSON keys in capitals", `{"Items": [{"Title": "a"}]}`, "[a||]"},
	{"JSON items as PHP prints a list with gaps", `{"items": {"0": {"title": "a"}, "2": {"title": "b"}}}`, "[a||] [b||]"},
	{"JSON items in pages", `{"items": [[{"title": "a"}]]}`, "[a||] bad-value@1:12"},
	{"JSON with a no-break space", "{\"items\":\u00a0[{\"title\": \"a\"}]}", "[a||] bad-json@1:10"},
	{"JSON with a comma after inner quotes", `{"items": [{"title": "a "b", c"}]}`, `[a "b", c||] bad-json@1:25`},
	{"addresses under a heading", "# pages\nURL;Seen\n\"https://example.org/a;b\";1\nhttps://example.org/c,d;2",
		"[|https://example.org/a;b|] [|https://example.org/c,d|] bad-value@1:1 bad-value@2:1 bad-value@3:1 bad-value@4:1"},
	{"addresses with more on their lines", "https://example.org/a\t1\n\ufeffhttps://example.org/b https://example.org/c<br>",
		"[|https://example.org/a|] [|https://example.org/b|] [|https://example.org/c|] bad-value@1:1 bad-value@2:1"},
	{"cut inside an item", "<rss><channel><item><title>a</title></item><item><title>b</title><li", "[a||] truncated@1:69"},
	{"unreadable date", inItem("<title>t</title>\n<pubDate>\nsoon</pubDate>"), "[t||] bad-date@4:1"},
	{"JSON slips", "{\"items\": [{\"title\": \"a\tb\\'\\d\",} {\"title\": \"c\"},]}",
		"[a\tb'\\d||] [c||] bad-json@1:24 bad-json@1:26 bad-json@1:28 bad-json@1:32 bad-json@1:34 bad-json@1:49"},
	{"script's warning before JSON", "<br />\n<b>Notice</b>\n" + `{"version": "https://jsonfeed.org/version/1", "items": [{"title": "a"}]}`,
		"[a||] junk-before-root@1:1"},
	{"JSON cut inside an item", `{"items": [{"title": "a"}, {"title": "b", "id": "x`, "[a||] truncated@1:51"},
}

func outline(f *feed.Feed) string {
	var words []string
	for _, e := range f.Entries {
		words = append(words, fmt.Sprintf("[%s|%s|%s]", e.Title, e.Link, e.Summary))
	}
	for _, p := range f.Problems {
		words = append(words, fmt.Sprintf("%s@%d:%d", p.Code, p.Line, p.Column))
	}
	return strings.Join(words, " ")
}

func TestRepairs(t *testing.T) {
	for _, tt := range repairs {
		t.Run(tt.name, func(t *testing.T) {
			f, err := sheaf.Parse(strings.NewReader(tt.in))
			if got := outline(f); err != nil || got != tt.want {
				t.Errorf("got  %q, %v\nwant %q", got, err, tt.want)
			}
		})
	}
}

func TestOuterCharsetOutranksTheDeclaration(t *testing.T) {
	in := `<?xml version="1.0" encoding="utf-8"?>` + inItem("<title>\xe4\xe0</title>")
	f, err := sheaf.Parse(strings.NewReader(in), sheaf.WithCharset("cp1251"))
	if got := outline(f); err != nil || got != "[да||]" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEnclosureWithItsAddressElsewhere(t *testing.T) {
	for _, element := range []string{`<enclosure href="https://example.org/a"/>`, "<enclosure>https://example.org/a</enclosure>"} {
		f, err := sheaf.Parse(strings.NewReader(inItem(element)))
		if err != nil || len(f.Entries[0].Enclosures) != 1 || f.Entries[0].Enclosures[0].URL != "https://example.org/a" {
			t.Errorf("%s gives %+v, %v", element, f.Entries[0], err)
		}
	}
}

func TestPositionsFarIntoADocument(t *testing.T) {
	const count = 30000
	in := inChannel(strings.Repeat("<item/>\n", count) + strings.Repeat("<!--é-->", count) +
		"<pubDate>never" + strings.Repeat(" ", 200000) + "</pubDate>")
	f, err := sheaf.Parse(strings.NewReader(in))
	if err != nil || len(f.Problems) != 1 || f.Problems[0].Line != count+2 || f.Problems[0].Column != 8*count+1 {
		t.Errorf("got %+v, %v", f.Problems, err)
	}
}

func TestRawHTMLDoesNotPassTheDepthLimit(t *testing.T) {
	f, err := sheaf.Parse(strings.NewReader(inItem("<description>" + strings.Repeat("<p>line<br>", 1000) + "</description>")))
	if err != nil || len(f.Entries) != 1 || f.Entries[0].Summary != strings.Repeat("<p>line<br/>", 1000) {
		t.Errorf("got %.200s, %v", outline(f), err)
	}
}

func gzipped(tb testing.TB, text string) []byte {
	tb.Helper()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write([]byte(text)); err != nil {
		tb.Fatal(err)
	}
	if err := z.Close(); err != nil {
		tb.Fatal(err)
	}
	return packed.Bytes()
}

func TestGzip(t *testing.T) {
	var items strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&items, "<item><title>\xe9%d</title></item>", i*i)
	}
	packed := gzipped(t, `<?xml version="1.0" encoding="latin1"?>`+inChannel(items.String()))
	f, err := sheaf.Parse(bytes.NewReader(packed))
	if err != nil || len(f.Entries) != 5000 || f.Entries[2].Title != "é4" || len(f.Problems) != 0 {
		t.Errorf("whole: %d entries, %v, %v", len(f.Entries), f.Problems, err)
	}
	f, err = sheaf.Parse(bytes.NewReader(packed[:len(packed)/2]))
	if err != nil || len(f.Entries) < 1000 || len(f.Problems) != 1 || f.Problems[0].Code != feed.Truncated {
		t.Errorf("half: %d entries, %v, %v", len(f.Entries), f.Problems, err)
	}
}

func TestGzipAsServersSendIt(t *testing.T) {
	doc := inItem("<title>a</title>")
	for name, packed := range map[string][]byte{
		"twice":           gzipped(t, string(gzipped(t, doc))),
		"in two members":  append(gzipped(t, doc[:9]), gzipped(t, doc[9:])...),
		"with a line end": append(gzipped(t, doc), '\n'),
	} {
		if f, err := sheaf.Parse(bytes.NewReader(packed)); err != nil || outline(f) != "[a||]" {
			t.Errorf("%s: got %q, %v", name, outline(f), err)
		}
	}
}

func TestOutlinesWithoutTheirSlashStayInTheirFolders(t *testing.T) {
	for _, ends := range [][2]string{{">", "/>"}, {">", ">"}, {"></outline>", "></outline>"}, {">", "/></outline>"}} {
		in := `<opml><body><outline text="F"><outline xmlUrl="/a"` + ends[0] + `<outline xmlUrl="/b"` + ends[1] +
			`</outline><outline text="G"><outline xmlUrl="/c"/></outline></body></opml>`
		f, err := sheaf.Parse(strings.NewReader(in))
		got := ""
		for _, e := range f.Entries {
			got += e.Categories[0].Term + e.Feed + " "
		}
		if err != nil || got != "F/a F/b G/c " {
			t.Errorf("%q: got %q, %v", ends, got, err)
		}
	}
}
