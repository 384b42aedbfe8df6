package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type userCmd struct {
	storeFlags
	List     userListCmd     `cmd:"" default:"1" help:"List the accounts."`
	Add      userAddCmd      `cmd:"" help:"Add an account. Its password is asked for, or read from standard input."`
	Password userPasswordCmd `cmd:"" help:"Set an account's password, and end its sessions."`
	Edit     userEditCmd     `cmd:"" help:"Rename an account, or change whether it is an administrator."`
	Key      userKeyCmd      `cmd:"" help:"Make an API key for an account, and print it."`
	Remove   userRemoveCmd   `cmd:"" help:"Remove an account with its subscriptions and marks."`
}

// manage runs work on the accounts, which must exist.
func (c *userCmd) manage(ctx context.Context, work func(*app.App) error) error {
	db, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(app.New(db, nil)), db.Close())
}

// An accountArg is the account that a command is about.
type accountArg struct {
	Name string `arg:"" help:"The account's name."`
}

// with runs work on the account, which must exist.
func (arg accountArg) with(ctx context.Context, parent *userCmd, work func(*app.App, store.Account) error) error {
	return parent.manage(ctx, func(a *app.App) error {
		account, err := a.Console().AccountNamed(ctx, arg.Name)
		if err != nil {
			return err
		}
		return work(a, account)
	})
}

// accountNamed returns the account of --user, or else the oldest administrator.
func accountNamed(ctx context.Context, db *store.Store, name string) (store.Account, error) {
	accounts, err := db.Accounts(ctx)
	if err != nil {
		return store.Account{}, err
	}
	i := slices.IndexFunc(accounts, func(a store.Account) bool { return a.Name == name || name == "" && a.Admin })
	switch {
	case i >= 0:
		return accounts[i], nil
	case name == "":
		return store.Account{}, errors.New("there is no administrator; name an account with --user")
	}
	return store.Account{}, fmt.Errorf("there is no account named %q", name)
}

type userListCmd struct{}

func (*userListCmd) Run(ctx context.Context, con *console, parent *userCmd) error {
	return parent.manage(ctx, func(a *app.App) error {
		accounts, err := a.Console().Accounts(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(con.out, 0, 0, 2, ' ', 0)
		_, _ = io.WriteString(table, "ID\tNAME\tROLE\tSIGNED IN\n") // Flush reports any failure
		for _, account := range accounts {
			role, signedIn := "user", "never"
			if account.Admin {
				role = "admin"
			}
			if !account.SignedInAt.IsZero() {
				signedIn = account.SignedInAt.Format(time.RFC3339)
			}
			_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", account.ID, account.Name, role, signedIn)
		}
		return table.Flush()
	})
}

type userAddCmd struct {
	accountArg
	Admin bool `help:"Make it an administrator. The first account always is."`
}

func (c *userAddCmd) Run(con *console, parent *userCmd) error {
	password, err := con.readPassword()
	if err != nil {
		return err
	}
	ctx := untilSignal()
	db, err := parent.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	others, err := db.Accounts(ctx)
	if err == nil {
		_, err = app.New(db, nil).Console().CreateAccount(ctx, c.Name, password, c.Admin || len(others) == 0)
	}
	return err
}

type userPasswordCmd struct{ accountArg }

func (c *userPasswordCmd) Run(con *console, parent *userCmd) error {
	password, err := con.readPassword()
	if err != nil {
		return err
	}
	return c.edit(untilSignal(), parent, app.AccountEdit{Password: &password})
}

func (arg accountArg) edit(ctx context.Context, parent *userCmd, edit app.AccountEdit) error {
	return arg.with(ctx, parent, func(a *app.App, account store.Account) error {
		_, err := a.Console().EditAccount(ctx, account.ID, edit)
		return err
	})
}

type userEditCmd struct {
	accountArg
	Rename *string `placeholder:"NAME" help:"Its new name."`
	Admin  *bool   `negatable:"" help:"Whether it is an administrator."`
}

func (c *userEditCmd) Run(ctx context.Context, parent *userCmd) error {
	if c.Rename == nil && c.Admin == nil {
		return usageError{errors.New("give --rename, --admin or --no-admin")}
	}
	return c.edit(ctx, parent, app.AccountEdit{Name: c.Rename, Admin: c.Admin})
}

type userKeyCmd struct {
	accountArg
	Description string `arg:"" help:"What the key is for."`
}

func (c *userKeyCmd) Run(ctx context.Context, con *console, parent *userCmd) error {
	return c.with(ctx, parent, func(a *app.App, account store.Account) error {
		_, token, err := a.As(account).CreateKey(ctx, c.Description)
		if err == nil {
			_, err = fmt.Fprintln(con.out, token)
		}
		return err
	})
}

type userRemoveCmd struct{ accountArg }

func (c *userRemoveCmd) Run(ctx context.Context, parent *userCmd) error {
	return c.with(ctx, parent, func(a *app.App, account store.Account) error {
		return a.Console().DeleteAccount(ctx, account.ID)
	})
}

// readPassword asks twice at a terminal, and otherwise takes the first line.
// No flag takes a password, as other users can see a command line.
func (c *console) readPassword() (string, error) {
	terminal, ok := c.in.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		lines := bufio.NewScanner(c.in)
		lines.Scan()
		return strings.TrimPrefix(lines.Text(), "\uFEFF"), lines.Err()
	}
	var typed [2]string
	for i, prompt := range []string{"Password: ", "Again: "} {
		_, _ = io.WriteString(c.err, prompt)
		line, err := term.ReadPassword(int(terminal.Fd()))
		_, _ = io.WriteString(c.err, "\n")
		if err != nil {
			return "", err
		}
		typed[i] = string(line)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ")
	}
	return typed[0], nil
}
