-- The tables named search_* hold nothing that cannot be rebuilt from contents.

-- +goose Up
CREATE TABLE search_state (
    version  BIGINT  NOT NULL, -- of the analyzer
    language TEXT    NOT NULL, -- of entries that declare none
    complete BOOLEAN NOT NULL  -- false until a rebuild has finished
);
INSERT INTO search_state (version, language, complete) VALUES (0, 'en', false);

-- What ranking and facets need of each indexed entry.
CREATE TABLE search_entries (
    entry_id     BIGINT PRIMARY KEY,
    length       BIGINT NOT NULL,
    title_length BIGINT NOT NULL,
    labels       TEXT   NOT NULL -- a line each: site, language, keywords
);

-- A node keeps in memory what each account may find. These tell it what to read again.
ALTER TABLE accounts ADD COLUMN revision BIGINT NOT NULL DEFAULT 0; -- rises when the account's visible items change
ALTER TABLE accounts ADD COLUMN unsubscribed BIGINT NOT NULL DEFAULT 0; -- the revision at which it last lost a subscription
ALTER TABLE counts ADD COLUMN revision BIGINT NOT NULL DEFAULT 0; -- the account's, at this subscription's last change
