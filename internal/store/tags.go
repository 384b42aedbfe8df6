package store

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// The most characters in a tag, and the most tags that one call gives an item.
const (
	maxTagLength = 100
	maxTags      = 100
)

// A Tag is a name that an account has put on some of its items.
type Tag struct {
	Name  string
	Items int
}

// CheckTag reports a name that no tag can have.
func CheckTag(name string) error {
	_, err := tagName(name)
	return err
}

func tagName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	if name == "" || utf8.RuneCountInString(name) > maxTagLength || strings.Contains(name, ",") {
		return "", fault.Invalid.Errorf("a tag has from 1 to %d characters, and no comma", maxTagLength)
	}
	return name, nil
}

// Tags returns the account's tags by name, each with its number of visible items.
func (l *Library) Tags(ctx context.Context) ([]Tag, error) {
	tags, err := list(l.read(ctx), func(t *Tag) row { return row{&t.Name, &t.Items} },
		"SELECT name, count(*) FROM tags WHERE account_id = $1 AND NOT hidden GROUP BY name", l.account)
	sortByTitle(tags, func(t *Tag) string { return t.Name })
	return tags, err
}

// TagsOf returns the tags of those of the items that have any.
func (l *Library) TagsOf(ctx context.Context, items ...int64) (map[int64][]string, error) {
	tags := map[int64][]string{}
	var item int64
	var name string
	err := l.read(ctx).each(row{&item, &name}, func() error { tags[item] = append(tags[item], name); return nil },
		"SELECT item_id, name FROM tags WHERE item_id = ANY($1) AND account_id + 0 = $2", items, l.account)
	for _, names := range tags {
		sortByTitle(names, func(name *string) string { return *name })
	}
	return tags, err
}

// SetTags replaces an item's tags. Blank names are passed over.
func (l *Library) SetTags(ctx context.Context, item int64, names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.TrimSpace(name) == "" })
	if len(names) > maxTags {
		return fault.Invalid.Errorf("an entry may have at most %d tags", maxTags)
	}
	return l.write(ctx, func(tx *tx) error {
		if err := tx.get("SELECT id FROM items WHERE id = $1 AND account_id = $2", item, l.account).find("entry", new(int64)); err != nil {
			return err
		}
		if err := tx.exec("DELETE FROM tags WHERE item_id = $1", item); err != nil {
			return err
		}
		for _, name := range names {
			if err := tx.tag(l.account, []int64{item}, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddTag puts a tag on those of the items that are the account's.
func (l *Library) AddTag(ctx context.Context, items []int64, name string) error {
	return l.write(ctx, func(tx *tx) error { return tx.tag(l.account, items, name) })
}

func (tx *tx) tag(account int64, items []int64, name string) error {
	name, err := tagName(name)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO tags (item_id, name, account_id, hidden)
		SELECT id, $3, account_id, hidden <> 0 FROM items WHERE id = ANY($1) AND account_id + 0 = $2 ON CONFLICT DO NOTHING`, items, account, name)
}

// DeleteTag takes a tag off every item.
func (l *Library) DeleteTag(ctx context.Context, name string) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne("tag", "DELETE FROM tags WHERE account_id = $1 AND name = $2", l.account, name)
	})
}

// RemoveTag takes a tag off some items.
func (l *Library) RemoveTag(ctx context.Context, items []int64, name string) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.exec("DELETE FROM tags WHERE account_id = $1 AND name = $2 AND item_id = ANY($3)", l.account, name, items)
	})
}

// RenameTag gives a tag another name, which merges it with any of that name.
func (l *Library) RenameTag(ctx context.Context, old, name string) error {
	return l.write(ctx, func(tx *tx) error {
		items, err := column[int64](tx.conn, "DELETE FROM tags WHERE account_id = $1 AND name = $2 RETURNING item_id", l.account, old)
		if err != nil {
			return err
		}
		if len(items) == 0 {
			return notFound("tag")
		}
		return tx.tag(l.account, items, name)
	})
}
