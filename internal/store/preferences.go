package store

import "context"

// Preferences are how an account likes to read. They are stored as JSON, so a
// new one needs no migration.
type Preferences struct {
	// HideRead leaves read entries out of the lists of feeds, folders and today.
	HideRead    bool `json:"hide_read,omitzero"`
	OldestFirst bool `json:"oldest_first,omitzero"`
	// Speed is that of audio and video; 0 is the same as 1.
	Speed float64 `json:"speed,omitzero"`
}

// Preferences returns the account's preferences.
func (l *Library) Preferences(ctx context.Context) (Preferences, error) {
	return l.preferences(l.read(ctx))
}

func (l *Library) preferences(c conn) (p Preferences, err error) {
	err = c.get("SELECT max(choices) FROM preferences WHERE account_id = $1", l.account).scan(asJSON(&p))
	return p, err
}

// EditPreferences changes the account's preferences; edit may be called more than once.
func (l *Library) EditPreferences(ctx context.Context, edit func(*Preferences)) error {
	return l.write(ctx, func(tx *tx) error {
		p, err := l.preferences(tx.conn)
		if err != nil {
			return err
		}
		edit(&p)
		return tx.exec("INSERT INTO preferences (account_id, choices) VALUES ($1, $2) ON CONFLICT (account_id) DO UPDATE SET choices = excluded.choices",
			l.account, asJSON(&p))
	})
}
