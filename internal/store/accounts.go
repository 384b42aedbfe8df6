package store

import (
	"context"
	"time"
)

// An Account is one user of the server.
type Account struct {
	ID    int64
	Name  string
	Admin bool
	// PasswordHash is empty until a password is set.
	PasswordHash string
	CreatedAt    time.Time
}

const selectAccounts = "SELECT id, name, admin, password_hash, created_at FROM accounts "

func (a *Account) fields() row { return row{&a.ID, &a.Name, &a.Admin, &a.PasswordHash, &a.CreatedAt} }

// CreateAccount adds an account with its default folder, and returns it with its id.
func (s *Store) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := s.write(ctx, func(tx *tx) error {
		a.CreatedAt = tx.now
		err := tx.get("INSERT INTO accounts (name, admin, password_hash, created_at) VALUES ($1, $2, $3, $4) RETURNING id",
			a.Name, a.Admin, a.PasswordHash, a.CreatedAt).scan(&a.ID)
		if err != nil {
			return err
		}
		_, err = tx.defaultFolder(a.ID)
		return err
	})
	return a, orTaken(err, "there is already an account named %q", a.Name)
}

// Account returns the account with the id.
func (s *Store) Account(ctx context.Context, id int64) (a Account, err error) {
	err = s.read(ctx).get(selectAccounts+"WHERE id = $1", id).find("account", a.fields()...)
	return a, err
}

// AccountNamed returns the account with exactly that name.
func (s *Store) AccountNamed(ctx context.Context, name string) (a Account, err error) {
	err = s.read(ctx).get(selectAccounts+"WHERE name = $1", name).find("account", a.fields()...)
	return a, err
}

// Accounts returns every account, oldest first.
func (s *Store) Accounts(ctx context.Context) ([]Account, error) {
	return list(s.read(ctx), (*Account).fields, selectAccounts+"ORDER BY id")
}

// DeleteAccount removes an account and all that is its own.
func (s *Store) DeleteAccount(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *tx) error {
		return tx.changeOne("account", "DELETE FROM accounts WHERE id = $1", id)
	})
}
