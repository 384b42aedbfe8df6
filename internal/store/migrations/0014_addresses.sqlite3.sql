-- +goose Up
-- An account's subscription to an address is found without reading its others.
CREATE INDEX sources_url ON sources (url);
CREATE INDEX subscriptions_given ON subscriptions (given_url);

-- The large segments that a harvest leaves unmerged fall to some later, small commit. This halves that stall.
INSERT INTO search_terms (search_terms, rank) VALUES ('automerge', 8);
