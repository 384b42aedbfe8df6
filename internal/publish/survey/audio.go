package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dhowden/tag"

	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
)

// describeAudio describes an episode by its tags, and by a date in its name.
func describeAudio(file string, c *Content) {
	readTags(file, c)
	for name := filepath.Base(file); c.Published.IsZero() && len(name) >= len(time.DateOnly); name = name[1:] {
		c.Published, _ = time.Parse(time.DateOnly, name[:len(time.DateOnly)]) // zero where there is none
	}
}

// readTags fills in what the tags say. An episode plays without them, so
// missing or broken ones are no error.
func readTags(path string, c *Content) {
	defer func() { _ = recover() }() // the library asserts each frame's type unchecked
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	tags, err := tag.ReadFrom(file)
	if err != nil {
		return
	}
	c.Title, c.SiteName = strings.TrimSpace(tags.Title()), strings.TrimSpace(tags.Album())
	c.Track, _ = tags.Track()
	if artist := withoutEmails(cmp.Or(tags.Artist(), tags.AlbumArtist())); artist != "" {
		c.Authors = []string{artist}
	}
	// The release date, then the recording date, in ID3, Vorbis and MP4. A year alone dates nothing.
	for _, name := range [...]string{"TDRL", "TDRC", "date", "\xa9day"} {
		if written, _ := tags.Raw()[name].(string); c.Published.IsZero() && len(written) >= len(time.DateOnly) {
			c.Published, _ = date.Parse(written) // zero if unreadable
		}
	}
	if comment := tags.Comment(); !strings.HasPrefix(comment, "iTun") { // iTunes keeps its settings there
		c.Summary = withoutEmails(comment)
	}
}
