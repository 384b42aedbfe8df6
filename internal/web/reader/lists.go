package reader

import (
	"cmp"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A list is what a line of the sidebar leads to.
type list struct {
	// Kind is the first part of its Path.
	Kind, Title, Path string
	filter            store.Filter
	// A list has at most one of these.
	Feed        *store.Subscription
	Saved       *store.SavedSearch
	Folder, Tag string
}

type listFinder func(*visit) (list, error)

// lists maps the pattern of each kind of list to how it is found.
func lists() map[string]listFinder {
	return map[string]listFinder{
		"/{$}":    unreadList,
		"/unread": unreadList,
		"/today": func(v *visit) (list, error) {
			return list{Kind: "today", Title: "Today", Path: "/today", filter: v.today()}, nil
		},
		"/starred": func(*visit) (list, error) {
			return list{Kind: "starred", Title: "Starred", Path: "/starred", filter: store.Filter{Starred: new(true)}}, nil
		},
		"/all": func(*visit) (list, error) { return list{Kind: "all", Title: "All", Path: "/all"}, nil },
		"/feed/{id}": func(v *visit) (list, error) {
			s, err := v.user.Subscription(v.ctx, v.id())
			return list{Kind: "feed", Title: s.Title(), Path: feedPath(s.ID), Feed: &s, filter: store.Filter{Scope: store.Scope{SubscriptionID: s.ID}}}, err
		},
		"/saved/{id}": func(v *visit) (list, error) {
			s, err := v.user.SavedSearch(v.ctx, v.id())
			return list{Kind: "saved", Title: s.Title, Path: savedPath(s.ID), Saved: &s}, err
		},
		"/folder": func(v *visit) (list, error) {
			name, err := v.name()
			return list{Kind: "folder", Title: name, Path: folderPath(name), Folder: name, filter: store.Filter{Scope: store.Scope{FolderPath: name}}}, err
		},
		"/tag": func(v *visit) (list, error) {
			name, err := v.name()
			return list{Kind: "tag", Title: name, Path: tagPath(name), Tag: name, filter: store.Filter{Tag: name}}, err
		},
	}
}

func unreadList(*visit) (list, error) {
	return list{Kind: "unread", Title: "Unread", Path: "/unread", filter: store.Filter{Scope: store.Scope{Unmuted: true}, Unread: new(true)}}, nil
}

// name returns the folder or the tag that the address names.
func (v *visit) name() (string, error) {
	if name := v.r.URL.Query().Get("name"); name != "" {
		return name, nil
	}
	return "", fault.NotFound.Errorf("the address lacks a name")
}

func (v *visit) today() store.Filter {
	return store.Filter{Scope: store.Scope{Unmuted: true}, After: v.clock.Midnight().Add(-time.Millisecond)}
}

// MayHideRead reports whether [store.Preferences.HideRead] applies.
func (l list) MayHideRead() bool { return l.Kind == "feed" || l.Kind == "folder" || l.Kind == "today" }

// Narrow reports whether a search that is typed above the list keeps to it, rather than look at everything.
func (l list) Narrow() bool {
	return l.Kind == "feed" || l.Kind == "folder" || l.Kind == "tag" || l.Kind == "starred"
}

// text returns what to search the list for, if anything.
func (l list) text(v *visit) string {
	if l.Saved != nil {
		return l.Saved.Query
	}
	return strings.TrimSpace(v.value("q"))
}

func withList(find listFinder, next func(*visit, list) error) handler {
	return func(v *visit) error {
		l, err := find(v)
		if err != nil {
			return err
		}
		return next(v, l)
	}
}

// readAll marks read what a list held when it was drawn.
func readAll(v *visit, l list) error {
	if l.filter.BeforeID = v.number("before"); l.filter.BeforeID == 0 {
		return fault.Invalid.Errorf("the form does not say when the list was drawn")
	}
	undo, err := v.user.ReadAll(v.ctx, l.text(v), l.filter)
	if err != nil {
		return err
	}
	if undo.Items == 0 {
		return v.back(notice{Text: "Nothing here was unread."})
	}
	return v.back(notice{Text: "Marked " + counted(undo.Items, "entry", "entries") + " read.", Undo: undo.Token})
}

func undoReading(v *visit) error {
	if err := v.user.UndoReading(v.ctx, v.value("token")); err != nil {
		return err
	}
	return v.back(notice{Text: "They are unread again."})
}

// refresh waits for one feed, or else asks for those of a folder, or all.
func refresh(v *visit) error {
	if id := v.number("feed"); id != 0 {
		s, err := v.user.RefreshNow(v.ctx, id)
		if err != nil {
			return err
		}
		return v.back(notice{Text: cmp.Or(sentence(s.Source.Failure), "Last fetched "+v.clock.Relative(s.Source.CheckedAt)+".")})
	}
	if err := v.user.Refresh(v.ctx, store.Scope{FolderPath: v.value("folder")}); err != nil {
		return err
	}
	return v.back(notice{Text: "Looking for new entries…"})
}

// saveSearch adds a saved search, or changes the one in the path.
func saveSearch(v *visit) error {
	saved, err := v.user.SaveSearch(v.ctx, store.SavedSearch{ID: v.id(), Title: v.value("title"), Query: v.value("q")})
	if err != nil {
		return err
	}
	return v.done(savedPath(saved.ID), notice{Text: "The search is saved."})
}

func deleteSearch(v *visit) error {
	if err := v.user.DeleteSavedSearch(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/", notice{Text: "The saved search is removed."})
}

func deleteTag(v *visit) error {
	if err := v.user.DeleteTag(v.ctx, v.value("name")); err != nil {
		return err
	}
	return v.done("/", notice{Text: "The tag is removed."})
}
