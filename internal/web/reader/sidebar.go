package reader

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// manyFeeds is the number of subscriptions above which a folder's are listed only once it is opened.
const manyFeeds = 500

// A sidebar is the pane of sources.
type sidebar struct {
	Lists, Searches, Tags []*source
	// Tree holds the folders, then the feeds that are in none.
	Tree []*source
	// Latest is the id of the account's latest item, by which a page notices new ones.
	Latest  int64
	Current string
	// Many says that the account has more than [manyFeeds].
	Many bool
}

// A source is a line of the sidebar.
type source struct {
	Title, Path string
	Count       int
	Current     bool
	Muted       bool
	// Glyph is for all but feeds, which have a Badge.
	Glyph   string
	Badge   badge
	Failure string

	// Folder is a folder's whole title. Its feeds are missing while it is Unlisted.
	Folder         string
	Unlisted       bool
	Folders, Feeds []*source
}

// A badge stands for a feed: its icon, or else its initial on one of a few colours.
type badge struct {
	Icon, Hue int64
	Initial   string
}

func badgeOf(s *store.Subscription) badge {
	const hues = 8
	b, title := badge{Icon: s.IconID, Hue: s.ID % hues}, strings.TrimPrefix(hostOf(s.Title()), "The ")
	for _, r := range title {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			b.Initial = string(unicode.ToUpper(r))
			break
		}
	}
	return b
}

func feedPath(id int64) string       { return "/feed/" + decimal(id) }
func savedPath(id int64) string      { return "/saved/" + decimal(id) }
func folderPath(title string) string { return address("/folder", "name", title) }
func tagPath(name string) string     { return address("/tag", "name", name) }

// sourcesPage is the reading page as a phone first shows it.
func sourcesPage(v *visit) error {
	if !v.scripted() {
		return withList(unreadList, readingPage)(v)
	}
	bar, err := v.sidebar(v.value("current"))
	if err != nil {
		return err
	}
	return v.pane("sources", bar)
}

func (v *visit) sidebar(current string) (*sidebar, error) {
	bar := &sidebar{Current: current}
	var err error
	if bar.Latest, err = v.user.LastItemID(v.ctx); err != nil {
		return nil, err
	}
	folders, err := v.user.FolderSums(v.ctx)
	if err != nil {
		return nil, err
	}
	feeds := 0
	for _, f := range folders {
		feeds += f.Subscriptions
	}
	bar.Many = feeds > manyFeeds
	if err := v.addLists(bar, folders); err != nil {
		return nil, err
	}
	if err := v.addTree(bar, folders); err != nil {
		return nil, err
	}
	searches, err := v.user.SavedSearches(v.ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range searches {
		bar.Searches = append(bar.Searches, bar.line(s.Title, savedPath(s.ID), "search", 0))
	}
	tags, err := v.user.Tags(v.ctx)
	for _, t := range tags {
		bar.Tags = append(bar.Tags, bar.line(t.Name, tagPath(t.Name), "tag", t.Items))
	}
	return bar, err
}

func (bar *sidebar) line(title, path, glyph string, count int) *source {
	return &source{Title: title, Path: path, Glyph: glyph, Count: count, Current: path == bar.Current}
}

func (v *visit) addLists(bar *sidebar, folders []store.FolderSum) error {
	var unread int
	for _, f := range folders {
		unread += f.Unmuted.Unread
	}
	sinceMidnight := v.today()
	sinceMidnight.Unread = new(true)
	today, err := v.user.Total(v.ctx, sinceMidnight)
	if err != nil {
		return err
	}
	starred, err := v.user.Total(v.ctx, store.Filter{Starred: new(true)})
	bar.Lists = []*source{
		bar.line("Unread", "/unread", "unread", unread),
		bar.line("Today", "/today", "sun", today),
		bar.line("Starred", "/starred", "star", starred),
		bar.line("All", "/all", "stack", 0),
	}
	return err
}

func (v *visit) addTree(bar *sidebar, folders []store.FolderSum) error {
	many := bar.Many
	root, byTitle, byID := &source{}, map[string]*source{}, map[int64]*source{}
	scopes := []store.Scope{{}}
	if many {
		scopes = nil
	}
	for _, f := range folders {
		// The default folder is no folder to the user, unless it is too long to be always open.
		if f.Title == store.DefaultFolder && (!many || f.Subscriptions == 0) {
			byID[f.ID] = root
			continue
		}
		folder := root
		for _, title := range lineage(f.Title) {
			parent := folder
			if folder = byTitle[title]; folder == nil {
				folder = bar.line(strings.TrimPrefix(title, parent.Folder+"/"), folderPath(title), "folder", 0)
				folder.Folder, folder.Unlisted = title, many
				byTitle[title], parent.Folders = folder, append(parent.Folders, folder)
			}
			folder.Count += f.Unread
		}
		byID[f.ID], folder.Muted = folder, f.Muted
		if many && slices.Contains(v.r.URL.Query()["open"], f.Title) {
			scopes = append(scopes, store.Scope{FolderID: f.ID})
		}
	}
	for _, scope := range scopes {
		subscriptions, err := v.user.Subscriptions(v.ctx, scope)
		if err != nil {
			return err
		}
		for i := range subscriptions {
			s := &subscriptions[i]
			feed := bar.line(s.Title(), feedPath(s.ID), "", s.Unread)
			feed.Badge, feed.Failure, feed.Muted = badgeOf(s), s.Source.Failure, s.Muted || s.Disabled
			folder := cmp.Or(byID[s.Folder.ID], root) // its folder may be newer than the sums
			folder.Feeds = append(folder.Feeds, feed)
		}
	}
	bar.Tree = slices.Concat(root.Folders, root.Feeds)
	return nil
}

// lineage returns the titles of the folders that lead down to one: News, then News/World.
func lineage(title string) (titles []string) {
	for i := 1; i < len(title)-1; i++ {
		if title[i] == '/' && title[i-1] != '/' && title[i+1] != '/' {
			titles = append(titles, title[:i])
		}
	}
	return append(titles, title)
}
