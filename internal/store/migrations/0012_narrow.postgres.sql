-- +goose Up
-- A search reads the row of each match, as a GIN index gives nothing but its place.
-- With the terms stored apart, a page holds a hundred rows in place of two.
ALTER TABLE search_terms RESET (toast_tuple_target);
-- With lz4 they take a third less. A build that lacks it leaves them as they are, since pglz is too slow.
-- +goose StatementBegin
DO $$ BEGIN
    ALTER TABLE search_terms ALTER terms SET STORAGE EXTENDED, ALTER terms SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
-- +goose StatementEnd
