package store

import "slices"

// revise notes that the subscriptions' visible items, or what these say, have
// changed. Their accounts must be locked. Marks are no such change.
func (tx *tx) revise(subscriptions ...int64) { tx.revised = append(tx.revised, subscriptions...) }

// extend is revise for a change that only adds items.
func (tx *tx) extend(subscriptions ...int64) { tx.extended = append(tx.extended, subscriptions...) }

// reviseRemoval notes that a locked account is losing subscriptions.
func (tx *tx) reviseRemoval(account int64) error {
	if err := tx.revisePortals(account); err != nil {
		return err
	}
	return tx.exec("UPDATE accounts SET revision = revision + 1, unsubscribed = revision + 1 WHERE id = $1", account)
}

func (tx *tx) saveRevisions() error {
	revised := distinct(slices.Concat(tx.revised, tx.extended))
	if len(revised) == 0 {
		return nil
	}
	if err := tx.reviseTopics("SELECT folder_id FROM subscriptions WHERE id = ANY($1)", revised); err != nil {
		return err
	}
	err := tx.exec("UPDATE accounts SET revision = revision + 1 WHERE id IN (SELECT account_id FROM counts WHERE subscription_id = ANY($1))", revised)
	if err != nil {
		return err
	}
	if err := tx.summarizeItems(revised); err != nil {
		return err
	}
	err = tx.exec("UPDATE counts SET revision = (SELECT revision FROM accounts WHERE id = account_id) WHERE subscription_id = ANY($1)", revised)
	if err != nil || len(tx.revised) == 0 {
		return err
	}
	return tx.exec("UPDATE counts SET rewritten = revision WHERE subscription_id = ANY($1)", tx.revised)
}
