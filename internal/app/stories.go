package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Story is an item standing for all its copies in other subscriptions. It is
// unread, or starred, if any of them is.
type Story struct {
	store.Item
	Subscription *store.Subscription
	// Others are the copies besides the item.
	Others []Copy
	// Snippet is set in the results of a search.
	Snippet *store.Snippet
}

// A Copy is a story's item in another subscription.
type Copy struct {
	ID           int64
	Subscription *store.Subscription
}

// A Listing is a page of stories.
type Listing struct {
	Stories []Story
	// More says that there is another page. A list goes on from Next, and a search by its offset.
	More bool
	Next store.Cursor
	// These are of a search, which counts its hits up to [search.MaxCounted].
	Total  int
	Capped bool
	Facets search.Facets
	Near   []string
}

// List returns a page of a list or, given a text, of a search. A story appears
// once on it, at its first copy.
func (u *User) List(ctx context.Context, s store.Search) (Listing, error) {
	s.Brief = true
	if strings.TrimSpace(s.Text) == "" {
		page, err := u.Items(ctx, s.Query)
		if err != nil {
			return Listing{}, err
		}
		stories, err := u.fold(ctx, page.Items, nil)
		return Listing{Stories: stories, More: page.Next != store.Cursor{}, Next: page.Next}, err
	}
	s.Snippets, s.Capped = true, true
	found, err := u.Search(ctx, s)
	if err != nil {
		return Listing{}, err
	}
	stories, err := u.fold(ctx, found.Items, found.Snippets)
	return Listing{Stories: stories, More: found.More, Total: found.Total, Capped: found.Capped, Facets: found.Facets, Near: found.Near}, err
}

// Story returns the story of an item, with its HTML.
func (u *User) Story(ctx context.Context, id int64) (Story, error) {
	item, err := u.Item(ctx, id)
	if err != nil {
		return Story{}, err
	}
	stories, err := u.fold(ctx, []store.Item{item}, nil)
	if err != nil || len(stories) == 0 {
		return Story{}, cmp.Or(err, fault.NotFound.Errorf("no such entry"))
	}
	return stories[0], nil
}

func (u *User) fold(ctx context.Context, items []store.Item, snippets []store.Snippet) ([]Story, error) {
	var ids, carriers []int64
	for _, item := range items {
		ids, carriers = append(ids, item.ID), append(carriers, item.SubscriptionID)
	}
	copies, err := u.Stories(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		for _, c := range copies[id] {
			carriers = append(carriers, c.SubscriptionID)
		}
	}
	subscriptions, err := u.SubscriptionsByID(ctx, carriers)
	if err != nil {
		return nil, err
	}
	stories, told := make([]Story, 0, len(items)), map[int64]bool{}
	for i, item := range items {
		story := Story{Item: item, Subscription: subscriptions[item.SubscriptionID]}
		if told[item.ID] || story.Subscription == nil { // which has just been removed
			continue
		}
		for _, c := range copies[item.ID] {
			if s := subscriptions[c.SubscriptionID]; c.ID != item.ID && s != nil {
				story.Others, told[c.ID] = append(story.Others, Copy{c.ID, s}), true
				story.Unread, story.Starred = story.Unread || c.Unread, story.Starred || c.Starred
			}
		}
		if snippets != nil {
			story.Snippet = &snippets[i]
		}
		stories = append(stories, story)
	}
	return stories, nil
}

// MarkStory marks an item and its copies. A star goes on the item alone, so
// that other apps list the story once among the starred.
func (u *User) MarkStory(ctx context.Context, id int64, m store.Mark) error {
	if m == store.Star {
		_, err := u.Mark(ctx, []int64{id}, m)
		return err
	}
	return u.MarkStories(ctx, []int64{id}, m)
}

// ReadAll marks read every story of a list or a search. [store.Filter.BeforeID]
// spares those that arrived after it was drawn.
func (u *User) ReadAll(ctx context.Context, text string, f store.Filter) (store.Undo, error) {
	f.Unread = new(true)
	ids, err := u.idsOf(ctx, text, f)
	if err != nil {
		return store.Undo{}, err
	}
	return u.ReadStories(ctx, ids)
}

// idsOf returns all the items of a list or a search.
func (u *User) idsOf(ctx context.Context, text string, f store.Filter) ([]int64, error) {
	if strings.TrimSpace(text) != "" {
		found, err := u.Rank(ctx, store.Search{Text: text, Query: store.Query{Filter: f}, Ordered: true})
		return found.IDs, err
	}
	ids, _, err := u.ItemIDs(ctx, store.Query{Filter: f})
	return ids, err
}
