package store

// A subscription keeps a summary of its items and of its source, by which
// indexes can sort and count subscriptions. A transaction brings it up to date
// as it ends.

// redescribe notes that the title or the health of sources may have changed,
// or that of a subscription to them.
func (tx *tx) redescribe(sources ...int64) { tx.redescribed = append(tx.redescribed, sources...) }

// summarizeSources writes only what differs, as most fetches change nothing.
func (tx *tx) summarizeSources() error {
	if len(tx.redescribed) == 0 {
		return nil
	}
	const (
		kept  = "(failing, fetched, sort_title)"
		fresh = "(SELECT o.failure <> '', o.succeeded_at > 0, lower(substr(COALESCE(NULLIF(s.title, ''), NULLIF(o.title, ''), o.url), 1, 200)) " +
			"FROM sources o WHERE o.id = s.source_id)"
	)
	return tx.exec("UPDATE subscriptions AS s SET "+kept+" = "+fresh+" WHERE source_id = ANY($1) AND "+kept+" <> "+fresh, tx.redescribed)
}

func (tx *tx) summarizeItems(subscriptions []int64) error {
	const newest = " FROM items /* INDEXED BY items_subscription */ WHERE subscription_id = s.id ORDER BY sorted_at DESC, id DESC LIMIT 1), 0)"
	return tx.exec("UPDATE subscriptions AS s SET latest_at = coalesce((SELECT sorted_at"+newest+", arrived_at = coalesce((SELECT created_at"+newest+
		" WHERE id = ANY($1)", subscriptions)
}
