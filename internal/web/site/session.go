package site

import (
	"errors"
	"net/http"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
)

const (
	sessionCookie = "sheaf_session"
	// cookieSeconds is the most that browsers allow. The server ends an idle session sooner.
	cookieSeconds = 400 * 24 * 60 * 60
)

// User returns the account whose session the request's cookie names.
func (s *Site) User(r *http.Request) (*app.User, error) {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return nil, fault.Unauthorized.Errorf("you are not signed in")
	}
	return s.App.WithToken(r.Context(), cookie.Value)
}

// Caller returns the account that a program names: by a key in X-Auth-Token or
// as a bearer token, or by basic authentication with its password or a key.
func (s *Site) Caller(r *http.Request) (*app.User, error) {
	if name, password, ok := r.BasicAuth(); ok && r.Header.Get("X-Auth-Token") == "" {
		u, err := s.App.WithKey(r.Context(), name, password)
		if errors.Is(err, fault.Unauthorized) {
			return s.WithPassword(r, name, password)
		}
		return u, err
	}
	return s.App.WithToken(r.Context(), apiKey(r))
}

func apiKey(r *http.Request) string {
	if key := r.Header.Get("X-Auth-Token"); key != "" {
		return key
	}
	key, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return key
}

// WithPassword authenticates by name and password, and logs a refusal. The name
// is left out, as people type passwords there.
func (s *Site) WithPassword(r *http.Request, name, password string) (*app.User, error) {
	client := s.Client(r)
	u, err := s.App.WithPassword(r.Context(), name, password, client)
	if errors.Is(err, fault.Unauthorized) {
		s.Log.Warn("sign-in refused", "client", client.Address)
	}
	return u, err
}

// SignIn checks a password and begins a session.
func (s *Site) SignIn(w http.ResponseWriter, r *http.Request, name, password string) error {
	u, err := s.WithPassword(r, name, password)
	if err != nil {
		return err
	}
	return s.Admit(w, r, u)
}

// Admit begins a session for an account that has been authenticated.
func (s *Site) Admit(w http.ResponseWriter, r *http.Request, u *app.User) error {
	token, err := u.SignIn(r.Context(), s.Client(r))
	if err == nil {
		s.setCookie(w, r, token, cookieSeconds)
	}
	return err
}

// SignOut ends the request's session, if it has one.
func (s *Site) SignOut(w http.ResponseWriter, r *http.Request) error {
	u, err := s.User(r)
	if err == nil {
		err = u.EndSession(r.Context(), u.SessionID)
	}
	if err != nil && !errors.Is(err, fault.Unauthorized) && !errors.Is(err, fault.NotFound) {
		return err
	}
	s.setCookie(w, r, "", -1)
	return nil
}

func (s *Site) setCookie(w http.ResponseWriter, r *http.Request, token string, seconds int) {
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: token, Path: s.Path("/"), MaxAge: seconds,
		HttpOnly: true, Secure: s.secure(r), SameSite: http.SameSiteLaxMode})
}
