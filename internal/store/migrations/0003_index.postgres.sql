-- +goose Up
CREATE TABLE search_words (
    stem     TEXT COLLATE "C" NOT NULL,
    language TEXT COLLATE "C" NOT NULL,
    spelling TEXT COLLATE "C" NOT NULL,
    form     TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (stem, language, spelling)
);

-- The usual entry's terms stay in their row, uncompressed.
CREATE TABLE search_terms (
    entry_id  BIGINT   PRIMARY KEY,
    continued BOOLEAN  NOT NULL, -- in search_sequels
    terms     TSVECTOR NOT NULL
) WITH (toast_tuple_target = 8160);
-- Gathering statistics on them is costly, and would only tempt the planner to read the whole table.
ALTER TABLE search_terms ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0;
CREATE INDEX search_terms_index ON search_terms USING gin (terms) WITH (gin_pending_list_limit = 65536);

-- The positions for which a long entry's tsvector has no room.
CREATE TABLE search_sequels (
    entry_id BIGINT   NOT NULL,
    terms    TSVECTOR NOT NULL
);
CREATE INDEX search_sequels_entry ON search_sequels (entry_id);
