package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"
)

// A tokenKind says what a secret is good for.
type tokenKind string

const (
	keyToken     tokenKind = "key"
	sessionToken tokenKind = "session"
	linkToken    tokenKind = "link"
)

const (
	// SessionLife is how long a session lasts unused.
	SessionLife = 90 * 24 * time.Hour
	// LinkLife is how long a sign-in link waits to be used.
	LinkLife = 7 * 24 * time.Hour
	// useGrain is how exactly a token's last use is known, so that few requests cost a write.
	useGrain = 10 * time.Minute
	// sessionsPerAgent bounds what an app that signs in at every start leaves behind.
	sessionsPerAgent = 20
)

// hashToken can be fast, as a token is random and too long to guess.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// A Key lets a program act for an account until it is deleted.
type Key struct {
	ID          int64
	Description string
	// UsedAt is zero until its first use.
	CreatedAt, UsedAt time.Time
}

// A Session is a browser or an app that has signed in.
type Session struct {
	ID                int64
	CreatedAt, UsedAt time.Time
	// Address and Agent are those of the request that began it.
	Address, Agent string
}

func (l *Library) issue(tx *tx, kind tokenKind, description, address string, used time.Time) (id int64, token string, err error) {
	token = rand.Text()
	err = tx.get(`INSERT INTO tokens (account_id, kind, hash, description, address, created_at, used_at) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
		l.account, string(kind), hashToken(token), description, address, tx.now, used).scan(&id)
	return id, token, err
}

func (l *Library) revoke(ctx context.Context, kind tokenKind, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne(string(kind), "DELETE FROM tokens WHERE account_id = $1 AND kind = $2 AND id = $3", l.account, string(kind), id)
	})
}

// AddKey makes a key. Its token cannot be read again.
func (l *Library) AddKey(ctx context.Context, description string) (key Key, token string, err error) {
	err = l.write(ctx, func(tx *tx) error {
		key = Key{Description: description, CreatedAt: tx.now}
		key.ID, token, err = l.issue(tx, keyToken, description, "", time.Time{})
		return err
	})
	return key, token, orTaken(err, "there is already a key described as %q", description)
}

// Keys returns the account's keys, oldest first.
func (l *Library) Keys(ctx context.Context) ([]Key, error) {
	return list(l.read(ctx), func(k *Key) row { return row{&k.ID, &k.Description, &k.CreatedAt, &k.UsedAt} },
		"SELECT id, description, created_at, used_at FROM tokens WHERE account_id = $1 AND kind = $2 ORDER BY id", l.account, string(keyToken))
}

// DeleteKey revokes a key.
func (l *Library) DeleteKey(ctx context.Context, id int64) error { return l.revoke(ctx, keyToken, id) }

// BeginSession returns the token of a new session.
func (l *Library) BeginSession(ctx context.Context, address, agent string) (token string, err error) {
	err = l.write(ctx, func(tx *tx) error {
		err := tx.exec(`DELETE FROM tokens WHERE account_id = $1 AND kind = $2 AND (used_at <= $3 OR description = $4 AND id NOT IN
			(SELECT id FROM tokens WHERE account_id = $1 AND kind = $2 AND description = $4 ORDER BY used_at DESC, id DESC LIMIT $5))`,
			l.account, string(sessionToken), tx.now.Add(-SessionLife), agent, sessionsPerAgent-1)
		if err != nil {
			return err
		}
		if _, token, err = l.issue(tx, sessionToken, agent, address, tx.now); err != nil {
			return err
		}
		return tx.signedIn(l.account)
	})
	return token, err
}

func (tx *tx) signedIn(account int64) error {
	return tx.exec("UPDATE accounts SET signed_in_at = $2 WHERE id = $1", account, tx.now)
}

// NoteSignIn keeps [Account.SignedInAt] for an account that uses its password
// alone. If it fails, as on a full disk, reading can go on.
func (s *Store) NoteSignIn(ctx context.Context, a Account) {
	if s.Now().Sub(a.SignedInAt) >= useGrain {
		_ = s.write(ctx, func(tx *tx) error { return tx.signedIn(a.ID) })
	}
}

// Sessions returns the account's sessions, the last used first.
func (l *Library) Sessions(ctx context.Context) ([]Session, error) {
	return list(l.read(ctx), func(s *Session) row { return row{&s.ID, &s.CreatedAt, &s.UsedAt, &s.Address, &s.Agent} },
		`SELECT id, created_at, used_at, address, description FROM tokens WHERE account_id = $1 AND kind = $2 AND used_at > $3
		ORDER BY used_at DESC, id DESC`, l.account, string(sessionToken), l.store.Now().Add(-SessionLife))
}

// EndSession signs a session out.
func (l *Library) EndSession(ctx context.Context, id int64) error {
	return l.revoke(ctx, sessionToken, id)
}

// AddLink returns the token of a one-time sign-in link, which replaces any earlier one.
func (l *Library) AddLink(ctx context.Context) (token string, err error) {
	err = l.write(ctx, func(tx *tx) error {
		if err := tx.exec("DELETE FROM tokens WHERE account_id = $1 AND kind = $2", l.account, string(linkToken)); err != nil {
			return err
		}
		_, token, err = l.issue(tx, linkToken, "", "", time.Time{})
		return err
	})
	return token, err
}

// SpendLink uses up a link's token, and returns the id of its account.
func (s *Store) SpendLink(ctx context.Context, token string) (account int64, err error) {
	err = s.write(ctx, func(tx *tx) error {
		return tx.get("DELETE FROM tokens WHERE hash = $1 AND kind = $2 AND created_at > $3 RETURNING account_id",
			hashToken(token), string(linkToken), tx.now.Add(-LinkLife)).find("link", &account)
	})
	return account, err
}

// A Bearer is the account for which a key or a session stands.
type Bearer struct {
	Account
	// SessionID is 0 for a key.
	SessionID int64
}

// Bearer finds whose key or live session a token is, and notes its use.
func (s *Store) Bearer(ctx context.Context, token string) (b Bearer, err error) {
	var id int64
	var kind tokenKind
	var used time.Time
	now := s.Now()
	err = s.read(ctx).get("SELECT "+accountColumns+`, t.id, t.kind, t.used_at FROM tokens t JOIN accounts a ON a.id = t.account_id
		WHERE t.hash = $1 AND (t.kind = $2 OR t.kind = $3 AND t.used_at > $4)`, hashToken(token), string(keyToken), string(sessionToken), now.Add(-SessionLife)).
		find("token", append(b.fields(), &id, (*string)(&kind), &used)...)
	if err != nil {
		return b, err
	}
	if kind == sessionToken {
		b.SessionID = id
	}
	if now.Sub(used) >= useGrain {
		// As in NoteSignIn, a failure must not fail the request.
		_ = s.write(ctx, func(tx *tx) error {
			if err := tx.signedIn(b.ID); err != nil {
				return err
			}
			return tx.exec("UPDATE tokens SET used_at = $2 WHERE id = $1", id, now)
		})
	}
	return b, nil
}
