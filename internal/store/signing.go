package store

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// SigningKey returns the key that all nodes use for a purpose, made at first use.
func (s *Store) SigningKey(ctx context.Context, purpose string) (key string, err error) {
	err = s.read(ctx).get("SELECT secret FROM signing_keys WHERE purpose = $1", purpose).scan(&key)
	if errors.Is(err, fault.NotFound) {
		err = s.write(ctx, func(tx *tx) error {
			// The update changes nothing, but returns the key of a node that was first.
			return tx.get("INSERT INTO signing_keys (purpose, secret) VALUES ($1, $2) ON CONFLICT (purpose) DO UPDATE SET purpose = excluded.purpose RETURNING secret",
				purpose, rand.Text()).scan(&key)
		})
	}
	return key, err
}
