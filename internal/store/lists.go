package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// MaxListedFeeds is how many subscriptions one subscription to a list may ever add.
const MaxListedFeeds = 5000

// ErrListTooLong is the error for a list that has used up [MaxListedFeeds].
var ErrListTooLong = errors.New("a live list may add at most 5,000 feeds, and none if it is itself in a list; the rest were left out")

// A ListedFeed is a feed that a list names. Its URL is in its normal spelling.
type ListedFeed struct{ URL, Folder string }

// SaveList records which feeds a source that is a list names now.
func (s *Store) SaveList(ctx context.Context, source int64, feeds []ListedFeed) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.lockSources([]int64{source}); err != nil {
			return err
		}
		stored := map[string]int64{}
		var id int64
		var address string
		err := tx.each(row{&id, &address}, func() error { stored[address] = id; return nil }, "SELECT id, url FROM listed_feeds WHERE source_id = $1", source)
		if err != nil {
			return err
		}
		var added []row
		for _, f := range feeds {
			if _, ok := stored[f.URL]; !ok {
				added = append(added, row{source, f.URL, f.Folder})
			}
			stored[f.URL] = 0
		}
		if err := tx.exec("DELETE FROM listed_feeds WHERE id = ANY($1)", slices.Collect(maps.Values(stored))); err != nil {
			return err
		}
		return tx.insertAll("listed_feeds (source_id, url, folder)", "", added)
	})
}

// A follower is a subscription to a list.
type follower struct {
	subscription, account int64
	folder                Folder
	lastFeed              int64
	allowance             int
}

const intoFollowers = "list_followers (subscription_id, source_id, last_feed, allowance)"

// FollowList subscribes each subscriber of a list to the feeds that it has not
// yet been given. They go into the list's folder, or the one below it that the
// list names.
func (s *Store) FollowList(ctx context.Context, from Source) error {
	followers, err := list(s.read(ctx), func(f *follower) row {
		return row{&f.subscription, &f.account, &f.folder.ID, &f.folder.Title, &f.lastFeed, &f.allowance}
	}, `SELECT s.id, s.account_id, d.id, d.title, CASE WHEN f.source_id = $1 THEN f.last_feed END, coalesce(f.allowance, $2)
		FROM subscriptions s JOIN folders d ON d.id = s.folder_id LEFT JOIN list_followers f ON f.subscription_id = s.id
		WHERE s.source_id = $1 AND NOT s.disabled`, from.ID, MaxListedFeeds)
	var tooLong error
	for _, f := range followers {
		switch err := s.follow(ctx, from, f); {
		case errors.Is(err, ErrListTooLong):
			tooLong = err
		case err != nil && !errors.Is(err, fault.NotFound): // the account may have gone meanwhile
			return err
		}
	}
	return errors.Join(err, tooLong)
}

func (s *Store) follow(ctx context.Context, from Source, f follower) error {
	var plans []Plan
	var tooLong error
	var id int64
	var feed ListedFeed
	err := s.read(ctx).each(row{&id, &feed.URL, &feed.Folder}, func() error {
		if len(plans) == f.allowance {
			tooLong = ErrListTooLong
		} else {
			plans, f.lastFeed = append(plans, f.plan(from, feed)), id
		}
		return nil
	}, "SELECT id, url, folder FROM listed_feeds WHERE source_id = $1 AND id > $2 ORDER BY id", from.ID, f.lastFeed)
	if err != nil || len(plans) == 0 {
		return errors.Join(err, tooLong)
	}
	err = s.write(ctx, func(tx *tx) error {
		added, err := s.Library(f.account).addSubscriptions(tx, plans)
		if err != nil {
			return err
		}
		// What a list adds may add nothing itself, or lists of lists would never end.
		var rows []row
		for _, a := range added {
			if !a.Existed {
				rows = append(rows, row{a.ID, 0, 0, 0})
			}
		}
		return tx.insertAll(intoFollowers,
			"ON CONFLICT (subscription_id) DO UPDATE SET source_id = excluded.source_id, last_feed = excluded.last_feed, allowance = excluded.allowance",
			append(rows, row{f.subscription, from.ID, f.lastFeed, f.allowance - len(rows)}))
	})
	return errors.Join(err, tooLong)
}

func (f follower) plan(list Source, feed ListedFeed) Plan {
	plan := Plan{Origin: Origin{URL: feed.URL}, Folder: Placement{ID: f.folder.ID}}
	// The operator's list may name feeds on its own host and port, and no other private one.
	plan.Trusted = list.Trusted && fetch.SharesSecrets(list.URL, feed.URL)
	below := Placement{Title: feed.Folder}
	if f.folder.Title != DefaultFolder {
		below.Title = f.folder.Title + "/" + feed.Folder
	}
	if feed.Folder != "" && below.Check() == nil {
		plan.Folder = below
	}
	return plan
}
