package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A Folder is a tree of built files, which a web server serves as they are.
type Folder struct {
	Path string
	// URL is where it is served, if not at the base.
	URL string
	// DefaultFile and SkipEmpty count in a verbatim survey: the first is the
	// file that stands for its folder, the second leaves out empty folders.
	DefaultFile string
	SkipEmpty   bool
}

// Serving returns the address of a file, and whether it lies in the folder.
func (f Folder) Serving(base Base, file string) (address string, inside bool) {
	root, rootErr := filepath.Abs(f.Path)
	file, fileErr := filepath.Abs(file)
	name, err := filepath.Rel(root, file)
	at, _ := f.at(base)
	return at.File(filepath.ToSlash(name)), cmp.Or(rootErr, fileErr, err) == nil && filepath.IsLocal(name)
}

func (f Folder) at(base Base) (at Base, onSite bool) {
	address, onSite := base.Resolve(f.URL)
	return Base(strings.TrimSuffix(address, "/") + "/"), onSite
}

// A node is a file or a folder.
type node struct {
	// name is the path from the top, with slashes. A folder's ends in one.
	name     string
	children []node
	omitted  Reason
	isFolder bool
}

func (f Folder) read(ctx context.Context, s *Survey) error {
	at, onSite := f.at(s.Base)
	if !onSite {
		return fmt.Errorf("the folder %s is served at %s, which is not under %s", f.Path, at, s.Base)
	}
	root, err := filepath.Abs(f.Path)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return fmt.Errorf("the folder %s cannot be read: %w", f.Path, cause(err))
	}
	w := &walk{Survey: s, Folder: f, root: root + string(filepath.Separator), at: at}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	top := node{isFolder: true}
	w.group.Go(func() error { return w.enter(ctx, &top) })
	if err := w.group.Wait(); err != nil {
		return err
	}
	if s.Verbatim {
		w.listAll(&top)
		return nil
	}
	w.listPublic(&top)
	w.settleAudio()
	if err := Robots(w.root+"robots.txt").read(ctx, s); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// A walk is the reading of one folder.
type walk struct {
	*Survey
	Folder
	root  string // with a final separator
	at    Base
	group errgroup.Group

	audio     []string
	htmlFiles int
}

func (w *walk) file(name string) string { return w.root + filepath.FromSlash(name) }

// enter fills in what a folder holds, on as many cores as are free.
func (w *walk) enter(ctx context.Context, folder *node) error {
	entries, err := os.ReadDir(w.file(folder.name))
	if err = cmp.Or(ctx.Err(), w.tolerate(err)); err != nil {
		return fmt.Errorf("the folder %s cannot be read: %w", filepath.Join(w.Path, folder.name), cause(err))
	}
	w.Progress("files found", len(entries))
	folder.children = make([]node, len(entries))
	for i, entry := range entries {
		folder.children[i] = w.judge(folder.name, entry)
		if entry.Name() == ".htaccess" && w.keepsPublicOut(ctx, w.file(folder.name+entry.Name())) {
			folder.children, folder.omitted = nil, Protected
			return nil
		}
	}
	for i, entry := range entries {
		if child := &folder.children[i]; entry.IsDir() && child.omitted == "" {
			descend := func() error { return w.enter(ctx, child) }
			if w.group.TryGo(descend) {
				continue
			}
			if err := descend(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walk) judge(folder string, entry fs.DirEntry) node {
	n, mode := node{name: folder + entry.Name()}, entry.Type()
	if mode&fs.ModeSymlink != 0 {
		mode, n.omitted = w.follow(n.name)
	}
	if n.isFolder = mode.IsDir(); n.isFolder {
		n.name += "/"
	} else if !mode.IsRegular() {
		n.omitted = cmp.Or(n.omitted, NotAPage)
	}
	if !w.Verbatim && isPrivate(n.name) {
		n.omitted = Private
	}
	return n
}

// follow returns what a symbolic link leads to. Only a public file inside the
// folder is listed through one, and no folder is entered.
func (w *walk) follow(name string) (fs.FileMode, Reason) {
	target, err := filepath.EvalSymlinks(w.file(name))
	if err != nil {
		return fs.ModeSymlink, LinkedAway
	}
	info, err := os.Stat(target)
	if err != nil {
		return fs.ModeSymlink, LinkedAway
	}
	inner, inside := strings.CutPrefix(target, w.root)
	if !w.Verbatim && (info.IsDir() || !inside || isPrivate(filepath.ToSlash(inner))) {
		return info.Mode(), LinkedAway
	}
	return info.Mode(), ""
}

// listPublic notes the pages and documents.
func (w *walk) listPublic(n *node) {
	kind, _ := kindOf(n.name)
	switch {
	case n.omitted != "":
		w.LeftOut(w.at.File(n.name), n.omitted)
	case n.isFolder:
		for i := range n.children {
			w.listPublic(&n.children[i])
		}
	case w.isErrorPage(n.name):
		w.LeftOut(w.at.File(n.name), ErrorPage)
	case kind == Audio:
		w.audio = append(w.audio, n.name)
	case kind == Other:
		if slices.Contains([]string{"cover.jpg", "cover.jpeg", "cover.png", "folder.jpg"}, strings.ToLower(n.name)) {
			w.Cover = w.at.File(n.name)
		}
	default:
		if p := w.list(n.name, n.name); kind == HTML && p.omitted != ownFile {
			w.htmlFiles++
		}
	}
}

// isErrorPage reports whether a file is where hosts look for one, and not just
// the 404th of a site's numbered pages.
func (w *walk) isErrorPage(name string) bool {
	switch name {
	case "404.html", "404.htm", "404/index.html":
		_, err := os.Stat(w.file("399" + name[3:]))
		return err != nil
	}
	return name == "50x.html"
}

// settleAudio makes episodes of the audio files, unless they are a site's odd
// sounds. A podcast stays one when its pages come to outnumber them.
func (w *walk) settleAudio() {
	isPodcast := w.Podcast || len(w.audio) >= w.htmlFiles || slices.ContainsFunc(w.audio, func(name string) bool {
		address := w.at.File(name)
		return w.Listed != nil && w.Listed(address) && w.byIdentity[identity(address)] == nil
	})
	for _, name := range w.audio {
		if isPodcast {
			w.list(name, name)
		} else {
			w.LeftOut(w.at.File(name), StrayAudio)
		}
	}
}

// listAll notes every file and folder.
func (w *walk) listAll(n *node) {
	isDefault := func(child node) bool { return !child.isFolder && child.name == n.name+w.DefaultFile }
	switch {
	case n.omitted == Protected:
		w.LeftOut(w.at.File(n.name), Protected)
	case w.keepsSecret(w.at.File(n.name)):
	case n.omitted != "":
		w.sight(w.at.File(n.name), Stated{})
	case !n.isFolder:
		w.list(n.name, n.name)
	case slices.ContainsFunc(n.children, isDefault):
		w.list(n.name, n.name+w.DefaultFile)
	case len(n.children) > 0 || !w.SkipEmpty:
		w.sight(w.at.File(n.name), Stated{})
	}
	for i, child := range n.children {
		if !isDefault(child) {
			w.listAll(&n.children[i])
		}
	}
}

// list notes that the address of name serves a file.
func (w *walk) list(name, file string) *Page {
	p := w.page(w.at.File(name))
	if p.sightings++; p.file == "" && p.Content == nil {
		p.file = w.file(file)
	}
	return p
}

// Robots is the path of a robots.txt to obey.
type Robots string

func (r Robots) read(ctx context.Context, s *Survey) error {
	var text []byte
	err := s.eachLine(ctx, string(r), "", func(_ int, line []byte) error {
		text = append(append(text, line...), '\n')
		return nil
	})
	s.obey(text)
	return err
}

// cause returns an error without the path, which the caller names in its own words.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
