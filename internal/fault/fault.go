// Package fault names the few kinds of failure that a user can be told about.
// Each interface maps a kind to its own status in one place. An error of no
// kind is the server's own, and its text is for the log alone.
package fault

import "fmt"

// A Kind is a class of failure. Match one with errors.Is, or find an error's
// kind with errors.AsType[fault.Kind].
type Kind string

// The kinds of failure.
const (
	// Invalid input must be corrected.
	Invalid Kind = "invalid"
	// NotFound also stands for what belongs to another account.
	NotFound Kind = "not found"
	// Conflict means that the thing exists already.
	Conflict Kind = "conflict"
	// Unauthorized means that a password, key or session is missing or wrong.
	Unauthorized Kind = "unauthorized"
	// Throttled work was asked for too often, and may be asked for again later.
	Throttled Kind = "throttled"
	// Forbidden work needs an administrator.
	Forbidden Kind = "forbidden"
	// Unreadable means that a source could not be fetched or parsed.
	Unreadable Kind = "unreadable"
	// Unavailable means that the database is out of reach or out of space.
	Unavailable Kind = "unavailable"
)

func (k Kind) Error() string { return string(k) }

// Errorf returns an error of this kind, whose text is written for the user.
func (k Kind) Errorf(format string, args ...any) error {
	return &kinded{fmt.Errorf(format, args...), k}
}

type kinded struct {
	error
	kind Kind
}

func (e *kinded) Unwrap() []error { return []error{e.kind, e.error} }
