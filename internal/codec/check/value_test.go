package check

import (
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

func TestValues(t *testing.T) {
	type texts map[feed.Code][]string
	for _, tt := range []struct {
		name  string
		value Value
		texts texts
	}{
		{"URL", Is(schema.URL, 0), texts{
			"":                {"https://example.org", "http://u:p@[::1]:80/a;b?c=%20&d=@#e", "mailto:desk@example.org", "urn:simple", " https://example.org/\n"},
			feed.BadURL:       {"", "http:/example.org", "https://", "https://example.org:http/", "https://a/b c", "https://a/[b]", "https://a/%zz", "https://a/5%", "https://a/#b#c", "https://é.org/"},
			feed.RelativeURL:  {"example.org", "//example.org/", "/a"},
			feed.Unregistered: {"feed://example.org/"},
		}},
		{"IRI reference", Is(schema.URL, schema.Relative|schema.Unicode|schema.Exact), texts{
			"": {"", "é", "?a=1:2", "a/b:c"}, feed.BadURL: {"1a:b", "a|b"}, feed.StraySpace: {" a"},
		}},
		{"id", Is(schema.URL, schema.ID), texts{
			"":         {"tag:example.org,2025:", "tag:a_desk@example.org,2025-03-04:a/b#c", "urn:isbn:0000000000", "URN:UUID:0B9F3C1E-7D55-4C0A-9A41-5E2F6D8C7B10"},
			feed.BadID: {"tag:example.org:a", "tag:a_b.org,2025:a", "tag:example.org,2025-13:a", "tag:example.org,2025", "urn:a:b", "urn:-ab:c", "urn:ab:", "urn:uuid:1"},
		}},
		{"RFC 822", Is(schema.RFC822Date, schema.Past), texts{
			"":                   {"Tue, 04 Mar 2025 09:00:00 GMT", "4 Mar 2025 09:00 -0330", "Thu, 29 Feb 2024 23:59:60 PDT"},
			feed.BadDate:         {"", "04 March 2025 09:00 GMT", "04 Mar 2025 9:00 GMT", "04 Mar 2025 09:00 UTC", "04 Mar 2025 09:00", "04 Mar 2025 09:00 +01:00", "29 Feb 2025 09:00 GMT", "04 Mar 2025 24:00 GMT", "04 Mar 2025 09:00 J", "04 Mar 2025 09:00 GMT ("},
			feed.WrongWeekday:    {"Wed, 04 Mar 2025 09:00:00 GMT"},
			feed.PoorlySupported: {"Tue,04 Mar 2025 09:00 GMT", "04 mar 2025 09:00 GMT", "Thu, 04 Mar 99 09:00 GMT", "04 Mar 2025 09:00 +0100 (CET (winter))", "04 Mar 2025 09:00 A"},
			feed.ImplausibleDate: {"01 Jan 1970 00:00 GMT", "01 Jan 2999 00:00 GMT"},
		}},
		{"RFC 3339", Is(schema.RFC3339Date, 0), texts{
			"":           {"2025-03-04T09:00:00Z", "2025-03-04T09:00:00.123-08:00"},
			feed.BadDate: {"2025-03-04", "2025-03-04T09:00Z", "2025-03-04t09:00:00z", "2025-03-04T09:00:00.Z", "2025-03-04T09:00:00+0100", "2025-03-04T09:00:00+24:00", "2025-00-04T09:00:00Z"},
		}},
		{"W3C date", Is(schema.W3CDate, 0), texts{"": {"2025", "2025-03", "2025-03-04T09:00Z"}, feed.BadDate: {"25", "2025-3", "2025-03-04T09:00:00", "2025-03T09:00Z"}}},
		{"email", Is(schema.Email, 0), texts{"": {"a.b+c@example.org", `"a b"@[10.0.0.1]`}, feed.BadEmail: {"a", "a@", "a..b@example.org", "a@example.org (A)"}}},
		{"contact", Is(schema.Contact, 0), texts{
			"":             {"desk@example.org (News Desk)", "mailto:desk%40example.org%20(Desk)?subject=a"},
			feed.EmailForm: {"desk@example.org", "Desk <desk@example.org>"},
			feed.BadEmail:  {"Desk", "Desk (desk@example.org)"},
		}},
		{"language", Is(schema.Language, 0), texts{"": {"en", "EN-us", "zh-Hant-TW", "fre", "x-own"}, feed.BadLanguage: {"", "english", "en_US", "en-", "qq", "x"}}},
		{"media type", Is(schema.MediaType, 0), texts{"": {"image/svg+xml", `text/html; charset="utf-8"`}, feed.BadMediaType: {"", "html", "text/", "a/b/c", "text/html; charset"}}},
		{"integer", Value{schema.Integer, new(schema.Between(1, 9))}, texts{"": {"1", "+9", "09"}, feed.BadNumber: {"", "0", "10", "-1", "1.0", "1e0", strings.Repeat("9", 400)}}},
		{"decimal", Value{schema.Decimal, &schema.Facets{Max: 90, Traits: schema.Signed}}, texts{"": {"-90", ".5", "5."}, feed.BadNumber: {".", "-90.1", "1,5", "NaN"}}},
		{"duration", Is(schema.Duration, 0), texts{"": {"95", "75:30", "1:02:03"}, feed.BadValue: {"", "1:60", "1:2", "1:02:03:04", "1.5"}}},
		{"plain text", Is(schema.Text, schema.Plain), texts{"": {"AT&T", "1 < 2", "I <3 tides", "C&#"}, feed.MarkupInText: {"<b>a", "a&amp;b", "&#8217;"}}},
		{"HTML", Is(schema.HTML, 0), texts{
			"":                  {"1 < 2 <", `<A HREF=https://example.org/ title='a > <script>'></a>`, "<!-- <script> -->", `<a href="#n"></a>`, "<svg><path/></svg>", "<own-tag/>"},
			feed.UnsafeHTML:     {"<SCRIPT>", `<img onerror = "a">`, `<a href=" javascript:a">`, `<p style="position:fixed">`},
			feed.BadHTML:        {"<a", `<a href="b>c`, "<gorse>"},
			feed.RelativeInHTML: {`<img alt src=a.png>`},
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for want, texts := range tt.texts {
				for _, text := range texts {
					if got := tt.value.judgeWhole(text, false).code; got != want {
						t.Errorf("%q: got %q, want %q", text, got, want)
					}
				}
			}
		})
	}
}

func TestURLMarksAreThoseOfRFC3986(t *testing.T) {
	for c := range byte(128) {
		if got, want := urlMarks[c/64]>>(c%64)&1 != 0, consistsOf(string(c), "-._~:/?#@!$&'()*+,;="); got != want {
			t.Errorf("%q: got %v", c, got)
		}
	}
}

func TestCanonical(t *testing.T) {
	for in, want := range map[string]string{
		"HTTP://Example.ORG.:80":            "http://example.org/",
		"https://@example.org:443/a/../%7e": "https://example.org/~",
		"https://example.org:8443?a=%2f#":   "https://example.org:8443/?a=%2F#",
		"Tag:example.org,2025:A":            "tag:example.org,2025:A",
	} {
		if got := Canonical(in); got != want {
			t.Errorf("Canonical(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	for in, want := range map[string]string{"pubdate": "pubDate", "descripton": "description", "titel": "title", "titles": "title", "tt": "", "other": ""} {
		if got := nearest(in, []string{"ttl", "title", "description", "pubDate"}); got != want {
			t.Errorf("nearest(%q) = %q, want %q", in, got, want)
		}
	}
}
