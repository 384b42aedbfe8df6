package harvest

import (
	"html"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

// Formats and modules say the same things in several places. These choose one.

func dateOf(e *feed.Entry) time.Time {
	if e.Published.IsZero() {
		return e.Updated
	}
	return e.Published
}

// summary returns an entry's summary as HTML, else its episode's or its video's.
func summary(e *feed.Entry) string {
	if e.Summary != "" {
		return e.Summary
	}
	if e.ITunes != nil && e.ITunes.Summary != "" {
		return paragraphs(e.ITunes.Summary)
	}
	for _, m := range media(e) {
		if d := m.Description; d != nil && d.Type == "html" {
			return d.Text
		} else if d != nil {
			return paragraphs(d.Text)
		}
	}
	return ""
}

func paragraphs(text string) string { return strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") }

func image(e *feed.Entry) string {
	if e.Image != "" {
		return e.Image
	}
	if e.ITunes != nil && e.ITunes.Image != "" {
		return e.ITunes.Image
	}
	for _, m := range media(e) {
		if len(m.Thumbnails) > 0 {
			return m.Thumbnails[0].URL
		}
		for _, c := range m.Contents {
			if c.Medium == "image" || strings.HasPrefix(c.Type, "image/") {
				return c.URL
			}
		}
	}
	return ""
}

// enclosures returns an entry's own, else the first playable file of each Media RSS group.
func enclosures(e *feed.Entry) []feed.Enclosure {
	files := e.Enclosures
	if len(files) == 0 {
		for _, m := range media(e) {
			if i := slices.IndexFunc(m.Contents, playable); i >= 0 {
				files = append(files, feed.Enclosure{URL: m.Contents[i].URL, Type: m.Contents[i].Type, Length: m.Contents[i].FileSize})
			}
		}
	}
	return files[:min(len(files), maxEnclosures)]
}

func playable(c feed.MediaContent) bool {
	return strings.HasPrefix(c.Type, "audio/") || strings.HasPrefix(c.Type, "video/")
}

func seconds(e *feed.Entry) int {
	if e.ITunes != nil && e.ITunes.Seconds > 0 {
		return e.ITunes.Seconds
	}
	for _, m := range media(e) {
		if i := slices.IndexFunc(m.Contents, playable); i >= 0 {
			return int(m.Contents[i].Seconds)
		}
	}
	return 0
}

// media returns an entry's Media RSS and its groups.
func media(e *feed.Entry) []feed.Media {
	if e.Media == nil {
		return nil
	}
	return append([]feed.Media{*e.Media}, e.Media.Groups...)
}
