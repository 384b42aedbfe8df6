-- +goose Up
-- A portal publishes one folder.
CREATE TABLE portals (
    folder_id  BIGINT NOT NULL PRIMARY KEY REFERENCES folders ON DELETE CASCADE,
    name       TEXT UNIQUE,     -- NULL while it is withdrawn, which keeps its settings
    created_at BIGINT NOT NULL,
    settings   TEXT   NOT NULL  -- JSON
);

-- Whether a source's own site links to its address, which is then no secret.
CREATE TABLE advertisements (
    source_id  BIGINT  NOT NULL PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    url        TEXT    NOT NULL, -- the address that was looked for
    found      BOOLEAN NOT NULL,
    checked_at BIGINT  NOT NULL
);

-- A share is a list of an account's, as a feed for whoever has the token.
CREATE TABLE shares (
    token      TEXT   NOT NULL PRIMARY KEY,
    account_id BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    search_id  BIGINT REFERENCES saved_searches ON DELETE CASCADE, -- NULL for the stars
    created_at BIGINT NOT NULL
);
CREATE INDEX shares_account ON shares (account_id);
CREATE INDEX shares_search ON shares (search_id);
