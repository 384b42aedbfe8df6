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
