-- An account's subscription to an address is found without reading its others.
-- These are hashes on PostgreSQL, whose B-trees refuse a long address.

-- +goose Up
CREATE INDEX sources_url ON sources USING hash (url);
CREATE INDEX subscriptions_given ON subscriptions USING hash (given_url);
