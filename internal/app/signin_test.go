package app_test

import (
	"errors"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A door is a server whose operator is "desk".
type door struct {
	*app.App
	t        *testing.T
	clock    *storetest.Clock
	operator *app.User
}

func newDoor(t *testing.T, config store.Config, password string) door {
	d := door{t: t, clock: storetest.NewClock()}
	config.Now = d.clock.Now
	d.App = app.New(storetest.Open(t, config), nil)
	var err error
	if d.operator, err = d.SetUp(t.Context(), "Desk", password); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d door) want(what string, err, want error) {
	d.t.Helper()
	if !errors.Is(err, want) {
		d.t.Errorf("%s: %v, want %v", what, err, want)
	}
}

func (d door) knock(name, password, from string) error {
	_, err := d.WithPassword(d.t.Context(), name, password, app.Client{Address: netip.MustParseAddr(from)})
	return err
}

func (d door) show(token string) error {
	_, err := d.WithToken(d.t.Context(), token)
	return err
}

func (d door) session(agent string) string {
	token, err := d.operator.SignIn(d.t.Context(), app.Client{Agent: agent})
	d.want("signing in", err, nil)
	return token
}

func TestPasswordsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("é", 60)
	d := newDoor(t, storetest.SQLite(t), long+"1")
	d.want("decomposed accents", d.knock(" DESK ", strings.Repeat("e\u0301", 60)+"1", "::1"), nil)
	d.want("a difference past 72 bytes", d.knock("desk", long+"2", "::1"), fault.Unauthorized)
	d.want("another name", d.knock("nobody", long+"1", "::1"), fault.Unauthorized)

	again, err := d.SetUp(t.Context(), "other", "another password")
	if err != nil || again.Name != "desk" || again.PasswordHash != d.operator.PasswordHash {
		t.Errorf("a second set-up gives %+v, %v", again, err)
	}
}

func TestGuessesAreThrottled(t *testing.T) {
	t.Parallel()
	d := newDoor(t, storetest.SQLite(t), "the right one")
	together := func(n int, password func(i int) string) (results map[fault.Kind]int) {
		results = map[fault.Kind]int{}
		var mu sync.Mutex
		var all sync.WaitGroup
		for i := range n {
			all.Go(func() {
				kind, _ := errors.AsType[fault.Kind](d.knock("desk", password(i), "2001:db8::1"))
				mu.Lock()
				defer mu.Unlock()
				results[kind]++
			})
		}
		all.Wait()
		return results
	}
	if got := together(500, func(int) string { return "the right one" }); got[""] != 500 {
		t.Errorf("an app's first requests: %v", got)
	}
	if got := together(50, func(i int) string { return strings.Repeat("x", i) }); got[fault.Unauthorized] != 10 || got[fault.Throttled] != 40 {
		t.Errorf("many guesses at once: %v", got)
	}
	d.want("the right guess, from the same network", d.knock("desk", "the right one", "2001:db8::2"), fault.Throttled)
	d.want("the owner, from elsewhere", d.knock("desk", "the right one", "192.0.2.1"), nil)
	d.clock.Advance(time.Minute)
	d.want("a minute later", d.knock("desk", "the right one", "2001:db8::1"), nil)
}

func TestSessionsAndLinks(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d, ctx := newDoor(t, config, ""), t.Context()
		d.want("no password yet", d.knock("desk", "", "::1"), fault.Unauthorized)
		link := func() string {
			token, err := d.operator.AddLink(ctx)
			d.want("making a link", err, nil)
			return token
		}
		enter := func(token string) error { _, err := d.WithLink(ctx, token); return err }
		replaced, current := link(), link()
		d.want("a replaced link", enter(replaced), fault.Unauthorized)
		d.want("a link as a key", d.show(current), fault.Unauthorized)
		d.want("a link", enter(current), nil)
		d.want("a used link", enter(current), fault.Unauthorized)

		idle, busy := d.session("laptop"), d.session("phone")
		d.clock.Advance(store.SessionLife - time.Hour)
		d.want("a session", d.show(busy), nil)
		d.clock.Advance(2 * time.Hour)
		d.want("an idle session", d.show(idle), fault.Unauthorized)
		for range 30 {
			d.session("an app that signs in at every start")
		}
		u, err := d.WithToken(ctx, busy)
		if err != nil {
			t.Fatal(err)
		}
		if sessions, err := u.Sessions(ctx); err != nil || len(sessions) != 21 {
			t.Errorf("%d sessions, %v", len(sessions), err)
		}

		other, unused := d.session("tablet"), link()
		_, key, err := u.CreateKey(ctx, "script")
		d.want("making a key", err, nil)
		d.want("the first password", u.ChangePassword(ctx, "", "a first one"), nil)
		d.want("another session after it", d.show(other), fault.Unauthorized)
		d.want("a link after it", enter(unused), fault.Unauthorized)
		d.want("a key after it", d.show(key), nil)
		if u, err = d.WithToken(ctx, busy); err != nil {
			t.Fatal(err)
		}
		d.want("a change without the current one", u.ChangePassword(ctx, "", "a second one"), fault.Invalid)
		d.want("signing out", u.EndSession(ctx, u.SessionID), nil)
		d.want("an ended session", d.show(busy), fault.Unauthorized)
	})
}

func TestNodesShareTheThrottle(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		nodes := []door{newDoor(t, config, "the right one"), newDoor(t, config, "the right one")}
		d := nodes[0]
		d.want("the owner", d.knock("desk", "the right one", "192.0.2.1"), nil)
		for i := range 10 {
			d.want("a guess", nodes[i%2].knock("desk", "a wrong one", "192.0.2.1"), fault.Unauthorized)
		}
		d.want("an eleventh", nodes[1].knock("desk", "a wrong one", "192.0.2.1"), fault.Throttled)
		d.want("a password that the node remembers", d.knock("desk", "the right one", "192.0.2.1"), fault.Throttled)
	})
}
