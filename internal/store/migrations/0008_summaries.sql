-- What the lists of sources sum, sort and filter by is kept, so that a page costs no more for the subscriptions that it leaves out.

-- +goose Up
-- The number of a folder's subscriptions, and the sums of their counts.
ALTER TABLE folders ADD COLUMN feeds BIGINT NOT NULL DEFAULT 0;
ALTER TABLE folders ADD COLUMN unread_items BIGINT NOT NULL DEFAULT 0;
ALTER TABLE folders ADD COLUMN total_items BIGINT NOT NULL DEFAULT 0;
UPDATE folders SET (feeds, unread_items, total_items) = (SELECT count(*), coalesce(sum(n.unread), 0), coalesce(sum(n.total), 0)
    FROM subscriptions s JOIN counts n ON n.subscription_id = s.id WHERE s.folder_id = folders.id);
ALTER TABLE accounts DROP COLUMN unread_items;
ALTER TABLE accounts DROP COLUMN total_items;

-- The date of a subscription's newest item, and when the account got that.
ALTER TABLE subscriptions ADD COLUMN latest_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN arrived_at BIGINT NOT NULL DEFAULT 0;
-- From its source: whether the last fetch failed, whether any has succeeded, and the start of the title that shows, in lower case.
ALTER TABLE subscriptions ADD COLUMN failing BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE subscriptions ADD COLUMN fetched BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE subscriptions ADD COLUMN sort_title TEXT NOT NULL DEFAULT '';
UPDATE subscriptions AS s SET
    latest_at = coalesce((SELECT max(sorted_at) FROM items WHERE subscription_id = s.id), 0),
    arrived_at = coalesce((SELECT created_at FROM items WHERE subscription_id = s.id ORDER BY sorted_at DESC, id DESC LIMIT 1), 0),
    (failing, fetched, sort_title) = (SELECT o.failure <> '', o.succeeded_at > 0, lower(substr(COALESCE(NULLIF(s.title, ''), NULLIF(o.title, ''), o.url), 1, 200))
        FROM sources o WHERE o.id = s.source_id);

DROP INDEX subscriptions_folder;
CREATE INDEX subscriptions_folder ON subscriptions (folder_id, latest_at);
CREATE INDEX subscriptions_health ON subscriptions (account_id, failing DESC, sort_title, id);
CREATE INDEX subscriptions_quiet ON subscriptions (account_id, latest_at) WHERE fetched AND NOT failing;
