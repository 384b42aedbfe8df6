package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

const firstPages = 10

// A site is a folder that "sheaf publish" keeps, on the web.
type site struct {
	*httptest.Server
	program, dir string
	pages        int
}

func newSite(program, dir string) *site {
	public := filepath.Join(dir, "public")
	rig.Must(os.MkdirAll(public, 0o755))
	s := &site{Server: httptest.NewServer(http.FileServer(http.Dir(public))), program: program, dir: dir}
	for range firstPages - 1 {
		s.write()
	}
	s.addPage()
	return s
}

func (s *site) write() (link string) {
	s.pages++
	var text strings.Builder
	for i := range 400 {
		text.WriteString(origin.Word(s.pages*i) + " ")
	}
	name := fmt.Sprint(s.pages, ".html")
	page := fmt.Appendf(nil, `<!doctype html><title>Page %d</title><meta property="article:published_time" content="%s"><article><p>%s</article>`,
		s.pages, time.Now().UTC().Format(time.RFC3339), &text)
	rig.Must(os.WriteFile(filepath.Join(s.dir, "public", name), page, 0o644))
	return s.URL + "/" + name
}

// addPage publishes a new page, and tells no one.
func (s *site) addPage() (link string) {
	link = s.write()
	s.sheaf("publish", "public", "--base-url", s.URL)
	return link
}

func (s *site) announce(to *rig.Server) { s.sheaf("announce", "--ping", to.URL()+"/RPC2") }

func (s *site) sheaf(args ...string) {
	cmd := exec.Command(s.program, args...)
	cmd.Dir = s.dir
	output, err := cmd.CombinedOutput()
	rig.Check(err == nil, "%v: %v\n%s", args, err, output)
}
