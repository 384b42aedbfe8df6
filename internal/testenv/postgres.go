package testenv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// A Cluster is a temporary PostgreSQL server on a socket in its own folder.
type Cluster struct {
	programs, dir string
	durable       bool
	databases     atomic.Int64
	// When this closes, which it does if the tests are killed, the cluster is removed.
	lifeline io.Closer
	janitor  *exec.Cmd
}

// sharedCluster serves a whole test binary, and goes when that exits.
var sharedCluster = sync.OnceValues(func() (*Cluster, error) { return StartCluster(false) })

// Database returns the URL of a new, empty PostgreSQL database.
func Database(tb testing.TB) string {
	tb.Helper()
	needPostgres(tb)
	cluster, err := sharedCluster()
	if err != nil {
		tb.Fatal(err)
	}
	return cluster.Database(tb)
}

// OwnCluster starts a cluster that the test may stop and start.
func OwnCluster(tb testing.TB) *Cluster {
	tb.Helper()
	needPostgres(tb)
	cluster, err := StartCluster(false)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := cluster.Remove(); err != nil {
			tb.Error(err)
		}
	})
	return cluster
}

func needPostgres(tb testing.TB) {
	tb.Helper()
	if postgresPrograms() == "" || runtime.GOOS == "windows" {
		Missing(tb, "PostgreSQL's programs (initdb, pg_ctl)")
	}
}

func postgresPrograms() string {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1])
	}
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path)
	}
	return ""
}

// StartCluster starts a cluster outside a test. Only a durable one waits for the disk.
func StartCluster(durable bool) (*Cluster, error) {
	programs := postgresPrograms()
	if programs == "" {
		return nil, errors.New("PostgreSQL's programs (initdb, pg_ctl) are not installed")
	}
	// A socket's path must be short, and another user may have to reach it.
	dir, err := os.MkdirTemp("/tmp", "sheaf-pg-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{programs: programs, dir: dir, durable: durable}
	stop := c.command("pg_ctl", "stop", "-D", "data", "-m", "immediate").Args
	c.janitor = exec.Command("sh", append([]string{"-c", `trap "" INT; read _; "$@"; rm -rf "$0"`, dir}, stop...)...)
	c.janitor.Dir = dir
	if c.lifeline, err = c.janitor.StdinPipe(); err != nil {
		return nil, err
	}
	if err := c.janitor.Start(); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		if err := run(exec.Command("chown", "nobody", dir)); err != nil {
			return nil, err
		}
	}
	if err := run(c.command("initdb", "-D", "data", "-U", "sheaf", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")); err != nil {
		return nil, err
	}
	return c, c.Start()
}

// command runs one of PostgreSQL's programs, which refuse to run as root.
func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(c.programs, program)}, args...)
	if os.Geteuid() == 0 {
		args = append([]string{"setpriv", "--reuid=nobody", "--clear-groups", "--regid=65534"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	return cmd
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// Start starts the server and waits until it answers.
func (c *Cluster) Start() error {
	return run(c.command("pg_ctl", "start", "-w", "-D", "data", "-l", "log",
		"-o", fmt.Sprintf("-c listen_addresses= -c fsync=%t -c max_connections=200 -k %s", c.durable, c.dir)))
}

// Remove stops the server and deletes its files.
func (c *Cluster) Remove() error {
	c.lifeline.Close()
	return c.janitor.Wait()
}

// DataDir returns the server's data directory.
func (c *Cluster) DataDir() string { return filepath.Join(c.dir, "data") }

// Crash stops the server at once, so that it must recover when it starts.
func (c *Cluster) Crash() error {
	return run(c.command("pg_ctl", "stop", "-D", "data", "-m", "immediate"))
}

// Database returns the URL of a new, empty database, which is dropped when the test ends.
func (c *Cluster) Database(tb testing.TB) string {
	tb.Helper()
	name := fmt.Sprint("test", c.databases.Add(1))
	c.administer(tb, "CREATE DATABASE "+name+" STRATEGY FILE_COPY")
	tb.Cleanup(func() { c.administer(tb, "DROP DATABASE "+name+" WITH (FORCE)") })
	return c.URL(name)
}

// URL returns the address of a database; "postgres" exists from the start.
func (c *Cluster) URL(database string) string {
	return "postgres://sheaf@/" + database + "?host=" + url.QueryEscape(c.dir)
}

func (c *Cluster) administer(tb testing.TB, statement string) {
	tb.Helper()
	ctx := context.WithoutCancel(tb.Context())
	conn, err := pgx.Connect(ctx, c.URL("postgres"))
	if err != nil {
		tb.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		tb.Fatal(err)
	}
}
