package web_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// TestNewsboat has a real client sync, read and mark through the Miniflux API.
func TestNewsboat(t *testing.T) {
	t.Parallel()
	newsboat := testenv.Program(t, "newsboat")
	server := webtest.Start(t, storetest.SQLite(t))
	server.Harvest(t)
	u := server.Account(t, "desk")
	webtest.Subscribe(t, u, webtest.NewOrigin(t).Publish("news", "tide", "gale", "fog"), "World")
	unread := store.Query{Filter: store.Filter{Unread: new(true)}}
	must(u.Mark(t.Context(), []int64{must(u.Items(t.Context(), unread)).Items[2].ID}, store.MarkRead))

	home := t.TempDir()
	config := filepath.Join(home, "config")
	settings := fmt.Appendf(nil, "urls-source miniflux\nminiflux-url %q\nminiflux-login desk\nminiflux-password %q\n", server.URL+"/", webtest.Password)
	must(0, os.WriteFile(config, settings, 0o600))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, newsboat, append([]string{"-C", config, "-c", filepath.Join(home, "cache.db")}, args...)...)
		cmd.Env = []string{"HOME=" + home, "TERM=xterm", "LANG=C.UTF-8"}
		return cmd
	}
	if out, err := command("-x", "reload", "print-unread").CombinedOutput(); err != nil || !strings.Contains(string(out), "2 unread articles") {
		t.Fatalf("syncing: %v: %s", err, out)
	}

	screen := must(os.Create(filepath.Join(home, "screen")))
	defer screen.Close()
	reading := command()
	reading.Stdout = screen
	keys := must(reading.StdinPipe())
	must(0, reading.Start())
	defer func() {
		stop()
		_ = reading.Wait() // for the process that this has killed
	}()
	must(io.WriteString(keys, "\n\nq")) // into the feed, into its newest article, and back
	webtest.Eventually(t, "the mark", func() bool {
		left := must(u.Items(ctx, unread)).Items
		return len(left) == 1 && left[0].Title == "gale"
	})
	webtest.Eventually(t, "the screen", func() bool { return strings.Contains(string(must(os.ReadFile(screen.Name()))), "About fog.") })
}
