package reader

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"path"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// An entryPane is a story, ready to be read.
type entryPane struct {
	app.Story
	Clock clock
	Body  template.HTML
	Tags  []string
	// Rights is the entry's copyright, or else its feed's.
	Rights string
	// Picture leads the body, and Artwork stands beside the players. Both go through the proxy.
	Picture, Artwork string
	Players          []player
	Speed            float64
	Files            []attachment
	// Embed is the address of a video's player, for a feed that only links to its page.
	Embed string
}

// A player plays the enclosure with an index, from where it was left.
type player struct {
	URL           string
	Video         bool
	Index, Played int
}

type attachment struct{ URL, Name, Size string }

func speeds() []float64 { return []float64{0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3} }

// Speeds are those that a player offers.
func (*entryPane) Speeds() []float64 { return speeds() }

// Blank reports whether there is nothing to show below the title.
func (p *entryPane) Blank() bool {
	return p.Excerpt+p.Picture+p.Embed == "" && len(p.Players)+len(p.Files) == 0 && !strings.Contains(p.HTML, ` src="`)
}

// KeywordPath is the address of the search for a keyword.
func (*entryPane) KeywordPath(keyword string) string {
	return address("/all", "q", keywordQuery(keyword))
}

func (v *visit) entryPane(id int64) (*entryPane, error) {
	story, err := v.user.Story(v.ctx, id)
	if err != nil {
		return nil, err
	}
	about, err := v.user.About(v.ctx, story.SubscriptionID)
	if err != nil {
		return nil, err
	}
	tags, err := v.user.TagsOf(v.ctx, id)
	if err != nil {
		return nil, err
	}
	preferences, err := v.user.Preferences(v.ctx)
	if err != nil {
		return nil, err
	}
	proxied, err := v.imageProxy()
	if err != nil {
		return nil, err
	}
	p := &entryPane{Story: story, Clock: v.clock, Tags: tags[id], Rights: cmp.Or(story.Copyright, about.Copyright),
		Body: shown(story.HTML, proxied), Speed: cmp.Or(preferences.Speed, 1), Embed: embedOf(story.Link)}
	p.addMedia(about, proxied)
	return p, nil
}

func (p *entryPane) addMedia(about feed.Head, proxied func(string) string) {
	picture := p.Image
	for i, e := range p.Enclosures {
		switch kind := mediumOf(e); kind {
		case "audio", "video":
			p.Players = append(p.Players, player{e.URL, kind == "video", i, p.Played[i]})
		case "image":
			if e.URL != p.Image && !strings.Contains(p.HTML, html.EscapeString(e.URL)) && picture != "" {
				p.Files = append(p.Files, attachmentOf(e))
			}
			picture = cmp.Or(picture, e.URL)
		default:
			p.Files = append(p.Files, attachmentOf(e))
		}
	}
	switch {
	case len(p.Players) > 0:
		if picture == "" && about.Image != nil {
			picture = about.Image.URL
		}
		p.Artwork = proxied(picture)
	case picture != "" && !strings.Contains(p.HTML, "<img"): // a body with images usually has this one, in some size
		p.Picture = proxied(picture)
	}
}

// mediumOf returns audio, video, image or something else. Many feeds give no type, or a vague one.
func mediumOf(e feed.Enclosure) string {
	medium, _, _ := strings.Cut(strings.ToLower(e.Type), "/")
	if medium == "audio" || medium == "video" || medium == "image" {
		return medium
	}
	switch strings.ToLower(path.Ext(attachmentOf(e).Name)) {
	case ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".flac", ".wav":
		return "audio"
	case ".mp4", ".m4v", ".webm", ".mov":
		return "video"
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif":
		return "image"
	}
	return medium
}

func attachmentOf(e feed.Enclosure) attachment {
	a := attachment{URL: e.URL, Name: hostOf(e.URL)}
	if u, err := url.Parse(e.URL); err == nil && len(u.Path) > 1 {
		a.Name = path.Base(u.Path)
	}
	if e.Length >= 1e6 {
		a.Size = fmt.Sprintf("%.1f MB", float64(e.Length)/1e6)
	} else if e.Length >= 1e3 {
		a.Size = fmt.Sprintf("%d kB", e.Length/1e3)
	}
	return a
}

// embedOf returns the player for a link to a video on YouTube, whose feeds have no enclosures.
func embedOf(link string) string {
	u, err := url.Parse(link)
	if err != nil || hostOf(link) != "youtube.com" {
		return ""
	}
	video, short := strings.CutPrefix(u.Path, "/shorts/")
	if !short {
		video = u.Query().Get("v")
	}
	if video == "" {
		return ""
	}
	return "https://www.youtube-nocookie.com/embed/" + url.PathEscape(video)
}

func markEntry(v *visit) error {
	mark, ok := map[string]store.Mark{"read": store.MarkRead, "unread": store.MarkUnread, "star": store.Star, "unstar": store.Unstar}[v.value("mark")]
	if !ok {
		return fault.Invalid.Errorf("there is no mark %q", v.value("mark"))
	}
	if err := v.user.MarkStory(v.ctx, v.id(), mark); err != nil {
		return err
	}
	return v.back(notice{})
}

func tagEntry(v *visit) error {
	names := strings.FieldsFunc(v.value("tags"), func(r rune) bool { return strings.ContainsRune(",，、،", r) })
	if err := v.user.SetTags(v.ctx, v.id(), names); err != nil {
		return err
	}
	return v.back(notice{Text: "The tags are saved."})
}

func savePlayed(v *visit) error {
	item, err := v.user.Item(v.ctx, v.id())
	if err != nil {
		return err
	}
	index := v.number("index")
	if index >= int64(len(item.Enclosures)) {
		return fault.NotFound.Errorf("no such enclosure")
	}
	if err := v.user.SetPlayed(v.ctx, item.ID, item.Enclosures[index].URL, int(v.number("seconds"))); err != nil {
		return err
	}
	return v.back(notice{})
}

func fetchFullText(v *visit) error {
	if _, err := v.user.FullText(v.ctx, v.id()); err != nil {
		return err
	}
	return v.back(notice{Text: "This is the text of the page itself."})
}
