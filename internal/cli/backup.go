package cli

import (
	"context"
	"errors"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

type backupCmd struct {
	File string `arg:"" type:"path" help:"Where to write it."`
	storeFlags
}

func (c *backupCmd) Run(ctx context.Context) error {
	if c.File == "-" {
		return usageError{errors.New("a backup is a file, and cannot go to standard output")}
	}
	db, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	// The wrong database must not replace a good backup with an empty one.
	accounts, err := db.Accounts(ctx)
	if err != nil {
		return err
	}
	if len(accounts) == 0 {
		return errors.New("there is nothing to back up; name the server's data with --data or --database")
	}
	return db.Backup(ctx, c.File)
}

type restoreCmd struct {
	File string `arg:"" type:"path" help:"A file that \"sheaf backup\" wrote."`
	storeFlags
}

func (c *restoreCmd) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	return store.Restore(ctx, config, c.File)
}
