package miniflux

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type entry struct {
	ID          int64       `json:"id"`
	UserID      int64       `json:"user_id"`
	FeedID      int64       `json:"feed_id"`
	Status      string      `json:"status"`
	Hash        string      `json:"hash"`
	Title       string      `json:"title"`
	URL         string      `json:"url"`
	CommentsURL string      `json:"comments_url"`
	Language    string      `json:"language"`
	PublishedAt time.Time   `json:"published_at"`
	CreatedAt   time.Time   `json:"created_at"`
	ChangedAt   time.Time   `json:"changed_at"`
	Content     string      `json:"content"`
	Author      string      `json:"author"`
	ShareCode   string      `json:"share_code"`
	Starred     bool        `json:"starred"`
	ReadingTime int         `json:"reading_time"`
	Enclosures  []enclosure `json:"enclosures"`
	Feed        *feed       `json:"feed"`
	Tags        []string    `json:"tags"`
}

// An entry's statuses.
const (
	statusRead   = "read"
	statusUnread = "unread"
)

func isUnread(status string) (bool, error) {
	if status != statusRead && status != statusUnread {
		return false, fault.Invalid.Errorf("invalid entry status: it must be %q or %q", statusRead, statusUnread)
	}
	return status == statusUnread, nil
}

func (v view) entry(i *store.Item, of *feed) entry {
	hash := sha256.Sum256([]byte(cmp.Or(i.GUID, i.Link, strconv.FormatInt(i.EntryID, 10))))
	e := entry{
		ID: i.ID, UserID: v.account, FeedID: i.SubscriptionID, Status: statusRead, Hash: hex.EncodeToString(hash[:]),
		Title: i.Title, URL: i.Link, CommentsURL: i.Comments, Language: i.Language,
		// Clients sort and page by published_at, so it is the date that lists are in.
		PublishedAt: v.time(i.Date.Truncate(time.Second)), CreatedAt: v.time(i.CreatedAt), ChangedAt: v.time(i.ChangedAt),
		Content: i.HTML, Author: i.Author, Starred: i.Starred, ReadingTime: i.Minutes,
		Enclosures: v.enclosures(i), Feed: of, Tags: append([]string{}, i.Keywords...),
	}
	if i.Unread {
		e.Status = statusUnread
	}
	return e
}

// entries converts items, leaving out any whose feed has just been removed.
func (c *call) entries(items []store.Item) ([]entry, error) {
	subs, err := c.user.SubscriptionsOf(c.ctx, items)
	if err != nil {
		return nil, err
	}
	v, entries := c.view, make([]entry, 0, len(items))
	for i := range items {
		if sub := subs[items[i].SubscriptionID]; sub != nil {
			entries = append(entries, v.entry(&items[i], new(v.feedOfEntry(sub))))
		}
	}
	return entries, nil
}

// item returns the entry that the path names.
func (c *call) item() (store.Item, error) {
	id, err := c.id("entry")
	if err != nil {
		return store.Item{}, err
	}
	return c.user.Item(c.ctx, id)
}

// replyEntry answers with an item, if it is in the scope.
func (c *call) replyEntry(status int, item *store.Item, scope store.Scope) error {
	sub, err := c.user.Subscription(c.ctx, item.SubscriptionID)
	if err != nil {
		return err
	}
	if cmp.Or(scope.SubscriptionID, sub.ID) != sub.ID || cmp.Or(scope.FolderID, sub.Folder.ID) != sub.Folder.ID {
		return fault.NotFound
	}
	v := c.view
	return c.reply(status, v.entry(item, new(v.feedOfEntry(&sub))))
}

func getEntry(c *call) error {
	scope, err := c.scope()
	if err != nil {
		return err
	}
	item, err := c.item()
	if err != nil {
		return err
	}
	return c.replyEntry(http.StatusOK, &item, scope)
}

type entryChange struct {
	Title   *string `json:"title"`
	Content *string `json:"content"`
}

func updateEntry(c *call) error {
	var body entryChange
	id, err := c.id("entry")
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	if isBlank(body.Content) {
		return fault.Invalid.Errorf("the entry content cannot be empty")
	}
	item, err := c.user.Rewrite(c.ctx, id, body.Title, body.Content)
	if err != nil {
		return err
	}
	return c.replyEntry(http.StatusCreated, &item, store.Scope{})
}

type article struct {
	Content     string `json:"content"`
	ReadingTime int    `json:"reading_time"`
}

func fetchContent(c *call) error {
	id, err := c.id("entry")
	if err != nil {
		return err
	}
	html, err := c.user.Article(c.ctx, id)
	if err == nil && c.isSet("update_content") {
		_, err = c.user.Rewrite(c.ctx, id, nil, &html)
	}
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, article{html, store.ReadingMinutes(page.Text(html))})
}

func saveEntry(c *call) error {
	_, err := c.id("entry")
	return cmp.Or(err, fault.Invalid.Errorf("no third-party integration enabled"))
}
