-- +goose Up
-- An account's subscription to an address is found without reading its others. A B-tree would refuse a long address.
CREATE INDEX sources_url ON sources USING hash (url);
CREATE INDEX subscriptions_given ON subscriptions USING hash (given_url);

-- Contents are only sought by id. With the default statistics, autovacuum holds 30,000 of these wide rows in memory.
ALTER TABLE contents ALTER entry_id SET STATISTICS 5, ALTER published_at SET STATISTICS 0, ALTER updated_at SET STATISTICS 0,
    ALTER minutes SET STATISTICS 0, ALTER guid SET STATISTICS 0, ALTER title SET STATISTICS 0, ALTER link SET STATISTICS 0,
    ALTER author SET STATISTICS 0, ALTER keywords SET STATISTICS 0, ALTER excerpt SET STATISTICS 0, ALTER details SET STATISTICS 0,
    ALTER body SET STATISTICS 0;
