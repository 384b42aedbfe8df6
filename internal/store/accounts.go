package store

import (
	"context"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// An Account is one user of the server.
type Account struct {
	ID    int64
	Name  string
	Admin bool
	// PasswordHash is empty until a password is set.
	PasswordHash string
	// TimeZone is an IANA name, or empty until one is chosen.
	TimeZone string
	// SignedInAt is when a password, session or key was last used, to some minutes.
	CreatedAt, SignedInAt time.Time
}

const (
	accountColumns = "a.id, a.name, a.admin, a.password_hash, a.time_zone, a.created_at, a.signed_in_at"
	selectAccounts = "SELECT " + accountColumns + " FROM accounts a "
)

func (a *Account) fields() row {
	return row{&a.ID, &a.Name, &a.Admin, &a.PasswordHash, &a.TimeZone, &a.CreatedAt, &a.SignedInAt}
}

// CreateAccount adds an account with its default folder, and returns it with its id.
func (s *Store) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := s.write(ctx, func(tx *tx) error {
		a.CreatedAt = tx.now
		err := tx.get("INSERT INTO accounts (name, admin, password_hash, created_at) VALUES ($1, $2, $3, $4) RETURNING id",
			a.Name, a.Admin, a.PasswordHash, a.CreatedAt).scan(&a.ID)
		if err != nil {
			return err
		}
		_, err = tx.ensureFolder(a.ID, DefaultFolder)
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

// An AccountChange sets those of its fields that are not nil.
type AccountChange struct {
	Name, TimeZone *string
	Admin          *bool
	// A new PasswordHash ends the account's sign-in links, and its sessions other than KeepSession.
	PasswordHash *string
	KeepSession  int64
}

// UpdateAccount changes an account and returns it. The last administrator stays one.
func (s *Store) UpdateAccount(ctx context.Context, id int64, change AccountChange) (a Account, err error) {
	err = s.write(ctx, func(tx *tx) error {
		if change.Admin != nil && !*change.Admin {
			if err := tx.spareLastAdmin(id); err != nil {
				return err
			}
		}
		if err := tx.get(selectAccounts+"WHERE id = $1 FOR NO KEY UPDATE", id).find("account", a.fields()...); err != nil {
			return err
		}
		Assign(&a.Name, change.Name)
		Assign(&a.TimeZone, change.TimeZone)
		Assign(&a.Admin, change.Admin)
		Assign(&a.PasswordHash, change.PasswordHash)
		err := tx.exec("UPDATE accounts SET name = $2, admin = $3, password_hash = $4, time_zone = $5 WHERE id = $1",
			id, a.Name, a.Admin, a.PasswordHash, a.TimeZone)
		if err != nil || change.PasswordHash == nil {
			return err
		}
		return tx.exec("DELETE FROM tokens WHERE account_id = $1 AND kind <> $2 AND id <> $3", id, string(keyToken), change.KeepSession)
	})
	return a, orTaken(err, "there is already an account named %q", a.Name)
}

// Assign sets a field to a value, if one is given.
func Assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// DeleteAccount removes an account and all that is its own. The last administrator stays.
func (s *Store) DeleteAccount(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.spareLastAdmin(id); err != nil {
			return err
		}
		return tx.changeOne("account", "DELETE FROM accounts WHERE id = $1", id)
	})
}

func (tx *tx) spareLastAdmin(id int64) error {
	admins, err := column[int64](tx.conn, "SELECT id FROM accounts WHERE admin ORDER BY id FOR NO KEY UPDATE")
	if err == nil && slices.Equal(admins, []int64{id}) {
		return fault.Invalid.Errorf("this is the only administrator; make another one first")
	}
	return err
}
