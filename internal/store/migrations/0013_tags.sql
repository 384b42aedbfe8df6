-- +goose Up
-- Whether its item is, so that a tag is counted in its own index.
ALTER TABLE tags ADD COLUMN hidden BOOLEAN NOT NULL DEFAULT false;
UPDATE tags SET hidden = true WHERE EXISTS (SELECT 1 FROM items i WHERE i.id = tags.item_id AND i.hidden <> 0);
DROP INDEX tags_name;
CREATE INDEX tags_name ON tags (account_id, name, hidden, item_id);
