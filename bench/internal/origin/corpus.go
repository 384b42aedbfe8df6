package origin

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"html"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// The shape of the corpus.
const (
	feedsPerHost = 4
	vocabulary   = 50000
	Probes       = 16 // distinct queries per search class, so that one cached answer is not enough

	// First Zipf rank of each class of probe words.
	CommonRank = 45    // in about 40% of entries
	MidRank    = 200   // in about 13%
	RareRank   = 30000 // in about 0.1%
)

var (
	english = strings.Fields("the of and to a in is that for it as was with be by on not he this are or his from at which but have an had they")
	french  = strings.Fields("de la le et les des en un du une que est pour qui dans à par plus pas au sur ne se ce il sont été même où être")
	// Each ending has a letter that invented words lack, so neither accent
	// folding nor stemming can turn a French word into a probe word.
	frenchEndings = []string{"qué", "ques", "çon", "quière"}
)

// Word invents the word of a Zipf rank. Frequent words are shorter, and all
// end in a letter that English stemmers leave alone.
func Word(rank int) string {
	const consonants, vowels, finals = "bdfghlnrst", "aeiou", "kpvz"
	var b []byte
	for n := rank/len(finals) + 50; n > 0; n /= 50 {
		b = append(b, consonants[n%50/5], vowels[n%5])
	}
	return string(append(b, finals[rank%len(finals)]))
}

// zipf draws a rank below n with probability close to 1/rank.
func zipf(r *rand.Rand, n int) int {
	return int(math.Pow(float64(2*n+1), r.Float64())/2+0.5) - 1
}

func isProbe(rank int) bool {
	within := func(first, n int) bool { return rank >= first && rank < first+n }
	return within(CommonRank, Probes) || within(MidRank, 2*Probes) || within(RareRank, Probes)
}

// An Item is what the driver remembers of an entry in order to verify it.
type Item struct {
	URL, Title string
	LastWords  string // the content's last sentence
	Published  time.Time
	ranks      []int // the probe words it contains
}

// A Feed is one document of the origin.
type Feed struct {
	host, path    string
	number, first int      // its own, and its oldest item's
	window        int      // how many items a version shows
	items         []*Item  // oldest first; a feed that changes has one extra
	bodies        [][]byte // gzipped, one per version
}

// URL returns the feed's address.
func (f *Feed) URL() string { return "http://" + f.host + f.path }

// generate gives a feed so many items, the same on every run. One feed in ten is
// French, one in twenty Chinese, one in three Atom, and one in ten has a second version.
func (o *Origin) generate(f *Feed, items int) {
	i := f.number
	f.window, f.items, f.bodies = items, nil, nil
	w := writer{r: rand.New(rand.NewPCG(uint64(1+f.first), uint64(i))), words: o.words, lang: "en"}
	switch {
	case i%10 == 3:
		w.lang = "fr"
	case i%20 == 7:
		w.lang = "zh"
	}
	versions := 1
	if i%10 == i/10%10 {
		versions = 2
	}
	atom, site := i%3 == 0, "http://"+f.host

	var xml []string
	for n := f.first; n < f.first+items+versions-1; n++ {
		it := &Item{
			URL:       fmt.Sprintf("%s/post/%d/%d", site, i, n),
			Published: o.Epoch.Add(time.Duration(n)*o.Pace + time.Duration(i)*time.Second),
		}
		w.item = it
		it.Title = w.phrase(7)
		content := w.article(site)
		f.items = append(f.items, it)
		if atom {
			xml = append(xml, fmt.Sprintf(`<entry><title>%s</title><link href="%s"/><id>urn:race:%d:%d</id><updated>%s</updated><author><name>Author %d</name></author><category term="topic%d"/><content type="html">%s</content></entry>`,
				it.Title, it.URL, i, n, it.Published.Format(time.RFC3339), i, n%5, html.EscapeString(content)))
		} else {
			xml = append(xml, fmt.Sprintf(`<item><title>%s</title><link>%s</link><guid isPermaLink="false">race-%d-%d</guid><pubDate>%s</pubDate><dc:creator>Author %d</dc:creator><category>topic%d</category><content:encoded><![CDATA[%s]]></content:encoded></item>`,
				it.Title, it.URL, i, n, it.Published.Format(time.RFC1123Z), i, n%5, content))
		}
	}

	head := fmt.Sprintf(`<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Feed %d</title><link>%s/</link><description>Feed %[1]d</description><language>%[3]s</language>`, i, site, w.lang)
	tail := "</channel></rss>"
	if atom {
		head = fmt.Sprintf(`<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="%[3]s"><title>Feed %[1]d</title><link href="%[2]s/"/><id>urn:race:%[1]d</id><updated>%[4]s</updated>`, i, site, w.lang, o.Epoch.Format(time.RFC3339))
		tail = "</feed>"
	}
	for v := range versions {
		var b bytes.Buffer
		z, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
		fmt.Fprintln(z, `<?xml version="1.0" encoding="UTF-8"?>`+head)
		for n := v + items - 1; n >= v; n-- {
			fmt.Fprintln(z, xml[n])
		}
		fmt.Fprintln(z, tail)
		z.Close()
		f.bodies = append(f.bodies, b.Bytes())
	}
}

// A writer makes up text and notes in item which probe words it used.
type writer struct {
	r     *rand.Rand
	words []string
	lang  string
	item  *Item
}

func (w *writer) phrase(n int) string {
	parts := make([]string, n)
	for i := range parts {
		rank := zipf(w.r, vocabulary)
		switch {
		case w.lang == "zh":
			parts[i] = string([]rune{rune(0x4e00 + rank%3001), rune(0x4e00 + rank*31%2999)})
		case w.lang == "fr" && rank < len(french):
			parts[i] = french[rank]
		case w.lang == "fr":
			parts[i] = w.words[rank] + frenchEndings[rank%len(frenchEndings)]
		case rank < len(english):
			parts[i] = english[rank]
		default:
			parts[i] = w.words[rank]
			if isProbe(rank) {
				w.item.ranks = append(w.item.ranks, rank)
			}
		}
	}
	if w.lang == "zh" {
		return strings.Join(parts, "")
	}
	return strings.Join(parts, " ")
}

// article returns about 3 KB of HTML, with a script and an event handler to strip.
func (w *writer) article(site string) string {
	comma, stop := ", ", ". "
	if w.lang == "zh" {
		comma, stop = "，", "。"
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<figure class="lead"><img src="/img/%d.png" width="640" height="360" alt="" onerror="unsafe()"><figcaption>%s</figcaption></figure>`+"\n", w.r.IntN(1e6), w.phrase(6))
	for range 4 + w.r.IntN(5) {
		fmt.Fprintf(&b, `<p>%s%s%s <a href="%s/page/%d?utm_source=rss">%s</a>%s%s <em>%s</em>%s%s%s</p>`+"\n",
			w.phrase(12), comma, w.phrase(10), site, w.r.IntN(1e6), w.phrase(3), stop, w.phrase(14), w.phrase(2), comma, w.phrase(15), stop)
	}
	w.item.LastWords = w.phrase(8)
	fmt.Fprintf(&b, "<ul><li>%s</li> <li>%s</li></ul>\n<script>unsafe()</script><p>%s</p>", w.phrase(5), w.phrase(5), w.item.LastWords)
	return b.String()
}

// Hits returns the URLs of the items that have all the probe words of ranks.
func Hits(items []*Item, ranks ...int) map[string]bool {
	urls := map[string]bool{}
	for _, it := range items {
		if !slices.ContainsFunc(ranks, func(rank int) bool { return !slices.Contains(it.ranks, rank) }) {
			urls[it.URL] = true
		}
	}
	return urls
}
