package miniflux

import (
	"cmp"
	"errors"
	"net/http"

	model "github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

type marking struct {
	EntryIDs []int64 `json:"entry_ids"`
	Status   string  `json:"status"`
	Starred  *bool   `json:"starred"`
}

func markEntries(c *call) error {
	var body marking
	if err := c.decode(&body); err != nil {
		return err
	}
	var marks []store.Mark
	if body.Status != "" {
		unread, err := isUnread(body.Status)
		if err != nil {
			return err
		}
		marks = append(marks, map[bool]store.Mark{true: store.MarkUnread, false: store.MarkRead}[unread])
	}
	if body.Starred != nil {
		marks = append(marks, map[bool]store.Mark{true: store.Star, false: store.Unstar}[*body.Starred])
	}
	switch {
	case len(body.EntryIDs) == 0:
		return fault.Invalid.Errorf("the list of entries cannot be empty")
	case len(marks) == 0:
		return fault.Invalid.Errorf("a status or starred must be given")
	}
	_, err := c.user.Mark(c.ctx, body.EntryIDs, marks...)
	return c.done(err)
}

func toggleStar(c *call) error {
	id, err := c.id("entry")
	if err != nil {
		return err
	}
	changes, err := c.user.Mark(c.ctx, []int64{id}, store.ToggleStar)
	if err == nil && changes == 0 {
		err = fault.NotFound
	}
	return c.done(err)
}

func markScopeRead(c *call) error {
	scope, err := c.scope()
	if err == nil {
		_, err = c.user.MarkAll(c.ctx, store.Filter{Scope: scope}, store.MarkRead)
	}
	return c.done(err)
}

// flushHistory removes what is read and not starred.
func flushHistory(c *call) error {
	_, err := c.user.MarkAll(c.ctx, store.Filter{Unread: new(false), Starred: new(false)}, store.Dismiss)
	if err == nil {
		c.w.WriteHeader(http.StatusAccepted)
	}
	return err
}

type entryImport struct {
	URL         string   `json:"url"`
	Title       string   `json:"title"`
	Content     string   `json:"content"`
	Author      string   `json:"author"`
	CommentsURL string   `json:"comments_url"`
	PublishedAt int64    `json:"published_at"`
	Status      string   `json:"status"`
	Starred     bool     `json:"starred"`
	Tags        []string `json:"tags"`
	ExternalID  string   `json:"external_id"`
}

func (in *entryImport) entry() model.Entry {
	e := model.Entry{ID: cmp.Or(in.ExternalID, in.URL), Title: cmp.Or(in.Title, in.URL), Link: in.URL, Content: in.Content, Comments: in.CommentsURL,
		Categories: each(in.Tags, func(tag *string) model.Category { return model.Category{Term: *tag} })}
	if in.Author != "" {
		e.Authors = []model.Person{{Name: in.Author}}
	}
	if in.PublishedAt > 0 {
		e.Published = site.UnixTime(in.PublishedAt)
	}
	return e
}

func importEntry(c *call) error {
	var body entryImport
	sub, err := c.subscription()
	if errors.Is(err, fault.NotFound) {
		err = fault.Invalid.Errorf("feed does not exist")
	}
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	if body.URL == "" {
		return fault.Invalid.Errorf("url is required")
	}
	unread, err := isUnread(cmp.Or(body.Status, statusRead))
	if err != nil {
		return err
	}
	added, err := c.user.ImportEntries(c.ctx, sub.ID, []app.MarkedEntry{{Entry: body.entry(), Unread: unread, Starred: body.Starred}})
	if err != nil {
		return err
	}
	status := http.StatusCreated
	if added[0].Existed {
		status = http.StatusOK
	}
	return c.reply(status, map[string]int64{"id": added[0].ID})
}
