package store

import (
	"context"
	"math/rand/v2"

	"github.com/sheaf-feeds/sheaf/internal/queue"
)

// A WebhookCall is the job of telling a rule's webhook of an item.
type WebhookCall struct {
	// Number lets the receiver know a call that is repeated.
	Number int64 `json:"number"`
	RuleID int64 `json:"rule"`
	ItemID int64 `json:"item"`
}

// Kind implements [queue.Job].
func (WebhookCall) Kind() string { return "webhook" }

func (tx *tx) callWebhook(r Rule, items []int64) error {
	// Not the job's id, which starts again after a restore. JavaScript holds 53 bits.
	return tx.enqueue(pluck(items, func(item int64) queue.Job { return WebhookCall{rand.Int64N(1 << 53), r.ID, item} })...)
}

// Rule returns a rule, whoever owns it, and its owner's library.
func (s *Store) Rule(ctx context.Context, id int64) (r Rule, l *Library, err error) {
	err = s.read(ctx).get("SELECT "+ruleColumns+" FROM rules r WHERE id = $1", id).find("rule", r.fields()...)
	return r, s.Library(r.account), err
}

// NoteWebhook records why the last call of a rule's webhook failed, or "".
func (s *Store) NoteWebhook(ctx context.Context, r Rule, failure string) error {
	if failure == r.Failure {
		return nil
	}
	return s.exec(ctx, "UPDATE rules SET failure = $2 WHERE id = $1", r.ID, failure)
}
