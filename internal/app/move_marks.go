package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/scratch"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

const (
	// moveBatch is how many entries are exported or imported at a time.
	moveBatch = 500
	// maxMarksLine is the most bytes in a line of a file of marks.
	maxMarksLine = 64 << 20
)

// A marksLine is a line of a file of marks: an entry, as `sheaf parse` prints
// one, with its feed and what the account has made of it.
type marksLine struct {
	Feed    markedFeed  `json:"feed"`
	Entry   *feed.Entry `json:"entry"`
	Read    bool        `json:"read"`
	Starred bool        `json:"starred"`
	Tags    []string    `json:"tags,omitempty"`
}

type markedFeed struct {
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"`
	Folder string `json:"folder,omitempty"`
}

// ExportMarks writes the entries that pass a filter, with their marks and tags,
// as gzipped lines of JSON. It holds no credentials.
func (u *User) ExportMarks(ctx context.Context, w io.Writer, f store.Filter) error {
	ids, err := u.ItemIDsBySubscription(ctx, f)
	if err != nil {
		return err
	}
	subscriptions, err := u.SubscriptionsByID(ctx, slices.Collect(maps.Keys(ids)))
	if err != nil {
		return err
	}
	from := make(map[int64]markedFeed, len(ids))
	var all []int64
	for _, id := range slices.Sorted(maps.Keys(subscriptions)) {
		s := subscriptions[id]
		from[id], all = markedFeed{s.Source.URL, s.OwnTitle, s.Folder.Title}, append(all, ids[id]...)
	}
	zip, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // which is a level
	out := json.NewEncoder(zip)
	out.SetEscapeHTML(false)
	for batch := range slices.Chunk(all, moveBatch) {
		if err := u.exportItems(ctx, out, from, batch); err != nil {
			return err
		}
	}
	return zip.Close()
}

func (u *User) exportItems(ctx context.Context, out *json.Encoder, from map[int64]markedFeed, ids []int64) error {
	items, err := u.ItemsByID(ctx, ids, false)
	if err != nil {
		return err
	}
	tags, err := u.TagsOf(ctx, ids...)
	if err != nil {
		return err
	}
	for i := range items {
		item := &items[i]
		if err := out.Encode(marksLine{from[item.SubscriptionID], entryOf(&item.Content), !item.Unread, item.Starred, tags[item.ID]}); err != nil {
			return err
		}
	}
	return nil
}

// entryOf is the reverse of harvest.Prepare.
func entryOf(c *store.Content) *feed.Entry {
	e := &feed.Entry{ID: c.GUID, Title: c.Title, Content: c.HTML, Link: c.Link, Comments: c.Comments, Image: c.Image,
		Published: c.Published, Updated: c.Updated, Language: c.Language, Copyright: c.Copyright,
		Categories: c.Categories, Enclosures: c.Enclosures, Source: c.Via}
	if c.Author != "" {
		e.Authors = []feed.Person{{Name: c.Author}}
	}
	if len(c.Categories) == 0 {
		e.Categories = categoriesOf(c.Keywords)
	}
	if c.Seconds > 0 {
		e.ITunes = &feed.ITunes{Seconds: c.Seconds}
	}
	return e
}

func categoriesOf(keywords []string) (categories []feed.Category) {
	for _, k := range keywords {
		categories = append(categories, feed.Category{Term: k})
	}
	return categories
}

// ImportMarks reads what [User.ExportMarks] wrote, unpacked or not, and subscribes to
// the feeds that it names. It checks the whole file before it changes anything,
// and can be repeated: what is there only gains marks.
func (u *User) ImportMarks(ctx context.Context, r io.Reader) (MoveReport, error) {
	checked, err := scratch.New()
	if err != nil {
		return MoveReport{}, err
	}
	defer checked.Close()
	size, err := io.Copy(checked, r)
	if _, isOurs := errors.AsType[*fs.PathError](err); isOurs {
		return MoveReport{}, err
	}
	if err := cmp.Or(err, eachMarksLine(ctx, io.NewSectionReader(checked, 0, size), func(marksLine, int) error { return nil })); err != nil {
		return MoveReport{}, fault.Invalid.Errorf("%w", err)
	}
	m, err := u.newMove(ctx)
	if err != nil {
		return MoveReport{}, err
	}
	waiting := waitingLines{byFeed: map[markedFeed][]marksLine{}}
	err = eachMarksLine(ctx, io.NewSectionReader(checked, 0, size), func(line marksLine, size int) error {
		if waiting.add(line, size) {
			return waiting.flush(ctx, m)
		}
		return nil
	})
	if err == nil {
		err = waiting.flush(ctx, m)
	}
	return m.report, err
}

// eachMarksLine calls fn with each line of a file of marks, and its size in bytes.
func eachMarksLine(ctx context.Context, r io.Reader, fn func(line marksLine, size int) error) error {
	empty := true
	err := input.Lines{MaxMiB: maxMarksLine >> 20, Problem: refuseDamage}.Each(r, func(number int, text []byte) error {
		if text = bytes.Trim(text, "\uFEFF \t"); len(text) == 0 || ctx.Err() != nil {
			return ctx.Err() // since a small file may unpack to hours of lines
		}
		var line marksLine
		if err := json.Unmarshal(text, &line); err != nil || line.Entry == nil || line.Feed.URL == "" {
			return fmt.Errorf("line %d is not an entry with its marks, as Sheaf exports them: it is not JSON with a feed and an entry", number)
		}
		for _, tag := range line.Tags {
			if err := store.CheckTag(tag); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
		empty = false
		return fn(line, len(text))
	})
	if err == nil && empty {
		return errors.New("the file holds no entries")
	}
	return err
}

// refuseDamage ends an import that would lose or misread text.
func refuseDamage(p *feed.Problem) error {
	switch p.Code {
	case feed.InvalidBytes:
		return fmt.Errorf("line %d is not in UTF-8: save the file as that", p.Line)
	case feed.Truncated:
		return errors.New("the file is cut off")
	}
	return nil
}

// waitingLines are sorted by feed, so that a file in any order takes few commits.
type waitingLines struct {
	feeds  []markedFeed
	byFeed map[markedFeed][]marksLine
	size   int
}

// add reports whether it is time to flush.
func (w *waitingLines) add(line marksLine, size int) bool {
	if w.byFeed[line.Feed] == nil {
		w.feeds = append(w.feeds, line.Feed)
	}
	w.byFeed[line.Feed], w.size = append(w.byFeed[line.Feed], line), w.size+size
	return w.size > 8<<20
}

func (w *waitingLines) flush(ctx context.Context, m *move) error {
	for _, from := range w.feeds {
		for lines := range slices.Chunk(w.byFeed[from], moveBatch) {
			if err := m.addLines(ctx, lines); err != nil {
				return err
			}
		}
	}
	clear(w.byFeed)
	w.feeds, w.size = nil, 0
	return nil
}

// addLines imports lines of one feed.
func (m *move) addLines(ctx context.Context, lines []marksLine) error {
	from := lines[0].Feed
	id, err := m.subscription(ctx, store.Plan{Origin: store.Origin{URL: from.URL}, Folder: store.Placement{Title: from.Folder}, Settings: store.Settings{OwnTitle: from.Title}})
	if err != nil || id == 0 {
		return err
	}
	entries := make([]MarkedEntry, len(lines))
	for i, line := range lines {
		entries[i] = MarkedEntry{Entry: *line.Entry, Unread: !line.Read, Starred: line.Starred}
	}
	added, err := m.add(ctx, id, entries)
	if err != nil {
		return err
	}
	tagged := map[string][]int64{}
	for i, line := range lines {
		for _, tag := range line.Tags {
			tagged[tag] = append(tagged[tag], added[i].ID)
		}
	}
	for tag, items := range tagged {
		if err := m.AddTag(ctx, items, tag); err != nil {
			return err
		}
	}
	return nil
}
