package tour

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// command is a step that runs one of Sheaf's, with a password as its input.
func (t *Tour) command(name string, args ...string) step {
	return step{name, func() { t.childCPU += t.Command("sheaves of wheat\n", args...) }}
}

// Commands times those that work on the server's store. It keeps its files in a folder.
func (t *Tour) Commands(scratch string) {
	t.part = "Commands"
	t.round(t.command("search, a rare word", "search", t.Words.Rare[0]))
	t.round(t.command("search, a common word, with facets", "search", "--json", t.Words.Common[0]))
	var account []step
	for _, args := range []string{"add guest", "list", "password guest", "edit guest --admin", "key guest phone", "remove guest"} {
		account = append(account, t.command("user "+strings.Fields(args)[0], strings.Fields("user "+args)...))
	}
	t.round(account...)

	saved := func(name, path string) string {
		name = filepath.Join(scratch, name)
		rig.Must(os.WriteFile(name, []byte(t.Ask(path, nil)), 0o600))
		return name
	}
	feeds, marks, backup := saved("feeds.opml", "/v1/export"), saved("marks.jsonl.gz", "/transfer/marks.jsonl.gz"), filepath.Join(scratch, "backup")
	once := func(name string, rows int, args ...string) { t.Once("sheaf "+name, rows, t.command("", args...).do) }
	once("backup", t.Entries, "backup", backup)
	once("restore", t.Entries, "restore", t.EmptyStore(), backup)
	once("search --rebuild", t.Entries, "search", "--rebuild", t.Words.Rare[0])
	run(t.command("", "user", "add", "mover"))
	once("import, the same feeds into another account", t.Feeds, "import", "--user=mover", feeds)
	once("import, the marks of every entry", t.Entries, "import", "--user=mover", marks)
	once("user remove, with all of those", t.Entries, "user", "remove", "mover")
}
