package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// storeFlags say where the data is, for every command that uses it.
type storeFlags struct {
	Data     string `env:"SHEAF_DATA" type:"path" placeholder:"DIR" help:"Folder of the SQLite database (default: sheaf in your data directory)."`
	Database string `env:"SHEAF_DATABASE" placeholder:"URL" help:"Keep everything in PostgreSQL instead, at a postgres:// URL."`
}

func (f storeFlags) config() (store.Config, error) {
	if f.Database != "" {
		if !strings.HasPrefix(f.Database, "postgres://") && !strings.HasPrefix(f.Database, "postgresql://") {
			return store.Config{}, usageError{errors.New("--database takes a postgres:// URL; for SQLite, name a folder with --data")}
		}
		// Else part of the password would be taken for a host or a database, and shown as one.
		address, _, _ := strings.Cut(f.Database, "?")
		if parts := strings.SplitN(address, "/", 4); len(parts) == 4 && strings.Contains(parts[3], "@") {
			return store.Config{}, usageError{errors.New("in the database's URL, write a password's / as %2F, and any other @ as %40")}
		}
		// SHEAF_DATA is only a default, which the Debian service and the image always set.
		if usual := os.Getenv("SHEAF_DATA"); f.Data != "" && (usual == "" || f.Data != kong.ExpandPath(usual)) {
			return store.Config{}, usageError{errors.New("--data names a folder for SQLite, but --database or SHEAF_DATABASE names PostgreSQL; leave one out")}
		}
		return store.Config{URL: f.Database}, nil
	}
	if f.Data != "" {
		return store.Config{Dir: f.Data}, nil
	}
	dir, err := userDataDir()
	if err != nil {
		return store.Config{}, fmt.Errorf("name a folder with --data: %w", err)
	}
	return store.Config{Dir: filepath.Join(dir, "sheaf")}, nil
}

// open opens the store. It works beside a running server.
func (f storeFlags) open(ctx context.Context, options ...func(*store.Config)) (*store.Store, error) {
	config, err := f.config()
	if err != nil {
		return nil, err
	}
	for _, set := range options {
		set(&config)
	}
	return store.Open(ctx, config)
}

// openExisting is open for a command to which a new, empty store is a slip.
func (f storeFlags) openExisting(ctx context.Context) (*store.Store, error) {
	if config, err := f.config(); err == nil && config.Dir != "" {
		if _, err := os.Stat(filepath.Join(config.Dir, store.DatabaseFile)); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf(`%s holds no database; start "sheaf serve" first, or name its folder with --data`, config.Dir)
		}
	}
	return f.open(ctx)
}

func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	case "darwin":
		return os.UserConfigDir() // Application Support
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
