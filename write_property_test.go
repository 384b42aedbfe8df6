package sheaf_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// A maker makes random documents from a seed.
type maker struct{ *rand.Rand }

func newMaker(seed int) maker { return maker{rand.New(rand.NewPCG(uint64(seed), 1))} }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

// text returns plain text that looks like markup wherever it can.
func (m maker) text() string {
	var b strings.Builder
	for range 1 + m.IntN(5) {
		b.WriteString(pick(m, "tide", "é", "港", "🌊", " ", "\n", "\t", "<b>", "</b>", "<", ">", "&", "&amp;", "&#60;", "&copy", ";",
			"]]>", "]]", "<![CDATA[", "<!--", "-->", `"`, "'", `\`, "Vec<T>", "<script>", "\u2028", "\uFFFD", "1 < 2"))
	}
	return pick(m, "a", "<", "&") + b.String() + pick(m, "z", ">", ";")
}

func (m maker) url(i int) string {
	return fmt.Sprintf("https://example.org/%d%s", i, pick(m, "", "/a%20b", "?a=1&b=2", "?q=it's", "?a&copy=2", "#top"))
}

func (m maker) time() time.Time { return time.Unix(946684800+m.Int64N(25*365*24*3600), 0).UTC() }

func (m maker) feed() *feed.Feed {
	f := &feed.Feed{Head: feed.Head{Title: "T<b>" + pick(m, "&amp;", "]]>"), Link: m.url(0), Description: "d", Updated: m.time().AddDate(26, 0, 0)}}
	for i := range 1 + m.IntN(5) {
		e := &feed.Entry{
			Title: m.text(), Link: m.url(i + 1), Feed: m.url(i + 100), Summary: markup.Escape(m.text()), Content: "<p>" + m.text() + "</p>",
			Published: m.time(), Updated: m.time(), ChangeFreq: pick(m, "", "daily", "never"), Language: pick(m, "", "fr", "pt-BR"),
			Priority: pick(m, nil, new(0.0), new(0.7), new(1.0), new(0.125)), Categories: []feed.Category{{Term: m.text()}},
			Authors: []feed.Person{{Name: m.text()}},
		}
		if m.IntN(2) == 0 {
			e.Enclosures = []feed.Enclosure{{URL: m.url(i + 200), Type: "audio/mpeg", Length: m.Int64N(1 << 40)}}
		}
		f.Entries = append(f.Entries, e)
	}
	return f
}

// kept lists the fields of an entry that each format must give back as they were.
var kept = map[feed.Format]string{
	feed.RSS090:         "Title Link",
	feed.RSS091:         "Title Link",
	feed.RSS092:         "Title Link Summary Enclosures Categories",
	feed.RSS093:         "Title Link Summary Enclosures Categories Published",
	feed.RSS094:         "Title Link Summary Enclosures Categories Published",
	feed.RSS10:          "Title Link Summary Content Enclosures Categories Published Updated Language Authors",
	feed.RSS20:          "Title Link Summary Content Enclosures Categories Published Updated Language Authors",
	feed.Atom03:         "Title Link Summary Content Categories Published Updated Language Authors",
	feed.Atom10:         "Title Link Summary Content Enclosures Categories Published Updated Language Authors",
	feed.JSONFeed1:      "Title Link Summary Content Enclosures Categories Published Updated Authors",
	feed.JSONFeed11:     "Title Link Summary Content Enclosures Categories Published Updated Language Authors",
	feed.Sitemap:        "Link Updated ChangeFreq Priority",
	feed.Sitemap084:     "Link Updated ChangeFreq Priority",
	feed.SitemapIndex:   "Link Updated",
	feed.SitemapText:    "Link",
	feed.ScrutariData:   "Title Link Summary Language Authors",
	feed.OPML:           "Title Link Feed Summary Language Published Categories",
	feed.OCS:            "Title Link Feed Summary Language Authors Categories",
	feed.WeblogChanges:  "Title Link Feed Updated",
	feed.ScrutariHeader: "",
	feed.ScrutariInfo:   "",
}

func TestGeneratedFeedsReadBackTheSame(t *testing.T) {
	for _, format := range sheaf.Formats() {
		fields, listed := kept[format]
		if !listed {
			t.Errorf("%s is not tested", format)
		}
		for seed := 0; seed < 200 && fields != ""; seed++ {
			f := newMaker(seed).feed()
			back := rewritten(t, format, f)
			if len(back.Entries) != len(f.Entries) {
				t.Fatalf("%s, seed %d: %d entries, want %d", format, seed, len(back.Entries), len(f.Entries))
			}
			for i, e := range f.Entries {
				for field := range strings.FieldsSeq(fields) {
					want, got := reflect.ValueOf(e).Elem().FieldByName(field), reflect.ValueOf(back.Entries[i]).Elem().FieldByName(field)
					if !reflect.DeepEqual(want.Interface(), got.Interface()) {
						t.Fatalf("%s, seed %d, %s (-want +got):\n%s", format, seed, field, gocmp.Diff(want.Interface(), got.Interface()))
					}
				}
			}
		}
	}
}

// scramble fills v, and all that it can point to, with values of no sense.
func (m maker) scramble(v reflect.Value, depth int) {
	switch x := v.Addr().Interface().(type) {
	case *time.Time:
		*x = pick(m, m.time(), m.time().In(time.FixedZone("", 5400)).Add(time.Millisecond))
		return
	case *feed.Element:
		x.Space = pick(m, "urn:example:a", "http://example.org/a b", "", ns.Media.URI(), ns.Slash.URI(), ns.Atom.URI(), ns.SitemapVideo.URI(), feed.JSONSpace)
		x.Name, x.Prefix = pick(m, "a", "comments", "_a", "a b"), pick(m, "", "a", "dc", "xmlns", "1")
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(pick(m, m.text(), m.text()+"\x00\x1b\xff\uFFFE\r", m.url(m.IntN(3)), "https://café.example/é {x}", "/relative", " ", "en", "en_GB",
			"alternate", "enclosure", "self", "text/html", "desk@example.org", "true", "1", strings.Repeat("<é", 300)))
	case reflect.Int, reflect.Int64:
		v.SetInt(pick(m, -1, 1, 7, int64(1<<20)))
	case reflect.Float64:
		v.SetFloat(pick(m, -1, 0.5, 1e30))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		m.scramble(v.Elem(), depth+1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		m.scramble(v.Index(0), depth+1)
		m.scramble(v.Index(1), depth+1)
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.IsZero() && m.IntN(2+depth*depth/3) == 0 {
				m.scramble(field, depth)
			}
		}
	}
}

func TestNoValueBreaksTheOutput(t *testing.T) {
	for seed := range 100 {
		m, f := newMaker(seed), &feed.Feed{Entries: []*feed.Entry{{}, {}, {}}}
		m.scramble(reflect.ValueOf(&f.Head).Elem(), 0)
		for _, e := range f.Entries {
			m.scramble(reflect.ValueOf(e).Elem(), 0)
		}
		before := dump(t, f)
		for _, format := range sheaf.Formats() {
			data := written(t, format, f)
			if err := wellFormed(format, data); err != nil {
				t.Fatalf("%s, seed %d: %v\n%s", format, seed, err, data)
			}
			if again := written(t, format, f); !bytes.Equal(data, again) {
				t.Errorf("%s, seed %d: two runs differ", format, seed)
			}
			if fault := firstError(t, format, f); fault != "" {
				t.Errorf("%s, seed %d: %s", format, seed, fault)
			}
		}
		if dump(t, f) != before {
			t.Errorf("seed %d: Write changed its events", seed)
		}
	}
}

func dump(t *testing.T, f *feed.Feed) string {
	t.Helper()
	data, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wellFormed asks the standard library, which repairs nothing.
func wellFormed(format feed.Format, data []byte) error {
	switch format {
	case feed.SitemapText:
		return nil
	case feed.JSONFeed1, feed.JSONFeed11:
		return json.Unmarshal(data, new(struct{}))
	}
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		if _, err := d.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// FuzzWrite checks that whatever is read is written validly in any format, and
// reads back without repair, in a feed format with all its entries.
func FuzzWrite(f *testing.F) {
	formats := sheaf.Formats()
	for i, doc := range validationSeeds(f) {
		f.Add(doc, uint8(i%len(formats)))
	}
	f.Fuzz(func(t *testing.T, data []byte, n uint8) {
		format := formats[int(n)%len(formats)]
		parsed, err := sheaf.Parse(bytes.NewReader(data))
		if err != nil {
			return
		}
		if fault := firstError(t, format, parsed); fault != "" {
			t.Fatalf("%q as %s: %s", data, format, fault)
		}
		isFeed := format == feed.RSS20 || format == feed.RSS10 || format == feed.Atom10 || format == feed.JSONFeed11
		if back := rewritten(t, format, parsed); isFeed && len(back.Entries) != len(parsed.Entries) {
			t.Fatalf("%q as %s: %d entries, want %d", data, format, len(back.Entries), len(parsed.Entries))
		}
	})
}
