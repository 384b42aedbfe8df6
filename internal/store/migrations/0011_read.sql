-- +goose Up
-- The account's revision at this subscription's last change that did more than add items.
ALTER TABLE counts ADD COLUMN rewritten BIGINT NOT NULL DEFAULT 0;

CREATE INDEX items_read ON items (account_id, sorted_at, id) WHERE hidden = 0 AND NOT unread;
