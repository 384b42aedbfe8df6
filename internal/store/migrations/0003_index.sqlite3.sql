-- +goose Up
CREATE TABLE search_words (
    stem     TEXT NOT NULL,
    language TEXT NOT NULL,
    spelling TEXT NOT NULL,
    form     TEXT NOT NULL,
    PRIMARY KEY (stem, language, spelling)
) WITHOUT ROWID;

-- The analyzer has made the terms, so the tokenizer only splits at spaces.
CREATE VIRTUAL TABLE search_terms USING fts5 (terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '^~#@_+'");
INSERT INTO search_terms (search_terms, rank) VALUES ('hashsize', 33554432);
INSERT INTO search_terms (search_terms, rank) VALUES ('automerge', 16);
INSERT INTO search_terms (search_terms, rank) VALUES ('crisismerge', 32);
