-- +goose Up
-- An account's subscription to an address is found without reading its others.
CREATE INDEX sources_url ON sources (url);
CREATE INDEX subscriptions_given ON subscriptions (given_url);
