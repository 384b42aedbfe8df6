-- Only PostgreSQL changes.

-- +goose Up
