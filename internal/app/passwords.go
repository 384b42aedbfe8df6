package app

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"runtime"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/sync/singleflight"
	"golang.org/x/text/unicode/norm"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	minPassword, maxPassword = 6, 1000 // characters
	passwordCost             = 11
)

// digest is what bcrypt is given, as it takes no more than 72 bytes. Accents
// count the same however a keyboard composes them.
func digest(password string) []byte {
	return base64.RawStdEncoding.AppendEncode(nil, mac("sheaf password", norm.NFKC.String(password)))
}

func mac(key, message string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return h.Sum(nil)
}

// signature returns a text's HMAC-SHA256 in hexadecimal.
func signature(key, text string) string { return hex.EncodeToString(mac(key, text)) }

func hashPassword(password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < minPassword || n > maxPassword {
		return "", fault.Invalid.Errorf("a password must have from %d to %d characters", minPassword, maxPassword)
	}
	hash, err := bcrypt.GenerateFromPassword(digest(password), passwordCost)
	return string(hash), err
}

var errWrongPassword = errors.New("wrong password")

// passwords checks passwords: slowly the first time, and then at once, since
// basic authentication sends one with every request.
type passwords struct {
	store    *store.Store
	secret   string   // keys the proofs, and never leaves the process
	proofs   sync.Map // by account id, of the last password that matched its hash
	checking singleflight.Group
	hashers  chan struct{} // keeps a flood of guesses from taking every core
}

func newPasswords(s *store.Store) *passwords {
	return &passwords{store: s, secret: rand.Text(), hashers: make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))}
}

// check returns errWrongPassword unless the password is the account's. For a
// name that does not exist, pass an account that has only that name.
func (p *passwords) check(ctx context.Context, account store.Account, password string, client Client) error {
	guess := allowances(account.Name, client.Address)
	if err := orThrottled(p.store.Allows(ctx, guess)); err != nil {
		return err
	}
	proof := string(mac(p.secret, account.Name+"\x00"+account.PasswordHash+"\x00"+password))
	if known, _ := p.proofs.Load(account.ID); known == proof {
		return nil
	}
	// A client's first requests come together, and count as one guess.
	_, err, _ := p.checking.Do(proof, func() (any, error) {
		ctx := context.WithoutCancel(ctx) // others wait on it
		// It is charged before the slow part, or many could be made meanwhile.
		if err := orThrottled(p.store.Charge(ctx, guess)); err != nil {
			return nil, err
		}
		if !p.matches(account.PasswordHash, password) {
			return nil, errWrongPassword
		}
		p.proofs.Store(account.ID, proof)
		return nil, p.store.Refund(ctx, guess)
	})
	return err
}

func (p *passwords) matches(hash, password string) bool {
	p.hashers <- struct{}{}
	defer func() { <-p.hashers }()
	if hash == "" {
		// This takes as long as a comparison, so timing does not tell which names exist.
		_, _ = bcrypt.GenerateFromPassword(digest(password), passwordCost)
		return false
	}
	return bcrypt.CompareHashAndPassword([]byte(hash), digest(password)) == nil
}
