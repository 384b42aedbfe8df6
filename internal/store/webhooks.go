package store

import (
	"context"
	"time"
)

// A WebhookCall is a rule's call about one item, which is kept until it is answered.
type WebhookCall struct {
	ID, ItemID int64
	// Attempts counts this one.
	Attempts int
	Rule     Rule
	// Library is that of the rule's account.
	Library *Library
}

// Saved returns a channel that closes when this process next stores a harvest.
func (s *Store) Saved() <-chan struct{} { return s.saved.next() }

// LeaseWebhookCalls takes the oldest due call of each of at most limit rules.
// No other node takes them for the term.
func (s *Store) LeaseWebhookCalls(ctx context.Context, limit int, term time.Duration) (calls []WebhookCall, err error) {
	due, err := column[int64](s.read(ctx), "SELECT min(id) FROM webhook_calls WHERE due_at <= $1 GROUP BY rule_id ORDER BY 1 LIMIT $2", s.Now(), limit)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	err = s.write(ctx, func(tx *tx) error {
		taken, err := column[int64](tx.conn, "UPDATE webhook_calls SET due_at = $3, attempts = attempts + 1 WHERE id = ANY($1) AND due_at <= $2 RETURNING id",
			due, tx.now, tx.now.Add(term))
		if err != nil {
			return err
		}
		calls, err = list(tx.conn, func(c *WebhookCall) row { return append(row{&c.ID, &c.ItemID, &c.Attempts}, c.Rule.fields()...) },
			"SELECT w.id, w.item_id, w.attempts, "+ruleColumns+" FROM webhook_calls w JOIN rules r ON r.id = w.rule_id WHERE w.id = ANY($1)", taken)
		return err
	})
	for i := range calls {
		calls[i].Library = s.Library(calls[i].Rule.account)
	}
	return calls, err
}

// EndWebhookCall records how a call went. With a zero retryAt it is over;
// otherwise it waits until then, and so do its rule's other calls.
func (s *Store) EndWebhookCall(ctx context.Context, call WebhookCall, failure string, retryAt time.Time) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.exec("UPDATE rules SET failure = $2 WHERE id = $1 AND failure <> $2", call.Rule.ID, failure); err != nil {
			return err
		}
		if retryAt.IsZero() {
			return tx.exec("DELETE FROM webhook_calls WHERE id = $1", call.ID)
		}
		return tx.exec("UPDATE webhook_calls SET due_at = $3 WHERE rule_id = $1 AND (id = $2 OR due_at < $3)", call.Rule.ID, call.ID, retryAt)
	})
}
