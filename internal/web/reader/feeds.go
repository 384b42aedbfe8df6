package reader

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// healthLength is how many sources a page of the health report has.
const healthLength = 200

type health struct {
	store.Conditions
	Shown    store.Condition
	Checkups []checkup
	// Following is the address of the next page, if any.
	Following string
}

// A checkup is a source's health as of one moment.
type checkup struct {
	*store.Checkup
	Clock clock
}

// Polled reports whether another fetch is planned.
func (c checkup) Polled() bool { return !c.Disabled && c.Source.DueAt.Before(store.Never()) }

// Due is the time of the next fetch, which is not in the past.
func (c checkup) Due() string {
	if !c.Source.DueAt.After(c.Clock.Now) {
		return "now"
	}
	return c.Clock.Relative(c.Source.DueAt)
}

func healthPage(v *visit) (err error) {
	page, offset := health{Shown: store.Condition(v.value("show"))}, int(min(v.number("offset"), 1<<30))
	if page.Conditions, err = v.user.Conditions(v.ctx); err != nil {
		return err
	}
	checkups, err := v.user.Checkups(v.ctx, page.Shown, offset, healthLength+1)
	if err != nil {
		return err
	}
	if len(checkups) > healthLength {
		checkups, page.Following = checkups[:healthLength], address("/health", "show", string(page.Shown), "offset", strconv.Itoa(offset+healthLength))
	}
	for i := range checkups {
		page.Checkups = append(page.Checkups, checkup{&checkups[i], v.clock})
	}
	return v.page("health", "Feeds and their health", page)
}

// A chart draws entries by week, as bars on a grid of 4 units a week by 20.
type chart struct {
	// Bars is an SVG path.
	Bars         string
	Weeks, Total int
}

func chartOf(c *store.Checkup) chart {
	const height = 20
	drawn, tallest := chart{Weeks: len(c.Weeks)}, slices.Max(c.Weeks[:])
	for week, n := range c.Weeks {
		if drawn.Total += n; n > 0 {
			drawn.Bars += fmt.Sprintf("M%d %dv-%dh3V%[2]dz", 4*week, height, max(n*height/max(tallest, 3), 2))
		}
	}
	return drawn
}

type feedSettings struct {
	Checkup  checkup
	Form     planForm
	Progress store.Progress
	// Report is the validator's, once it has been asked.
	Report *feed.Report
}

func feedPage(v *visit) error { return showFeed(v, nil) }

func showFeed(v *visit, report *feed.Report) error {
	c, err := v.user.Checkup(v.ctx, v.id())
	if err != nil {
		return err
	}
	page := feedSettings{Checkup: checkup{&c, v.clock}, Report: report, Form: planForm{Plan: c.Plan()}}
	form := &page.Form
	form.HasSecrets = form.Password != "" || form.Cookie != ""
	form.Folder.Title, form.Password, form.Cookie = c.Folder.Title, "", ""
	if v.r.Method == http.MethodPost && v.r.PostForm.Has("url") {
		v.readSettings(&form.Plan)
	}
	if form.Folders, err = v.user.Folders(v.ctx); err != nil {
		return err
	}
	if page.Progress, err = v.user.Progress(v.ctx, c.ID); err != nil {
		return err
	}
	return v.besideSources(v.view("feed", c.Title(), page), feedPath(c.ID))
}

func (v *visit) readSettings(p *store.Plan) {
	v.readPlan(p)
	p.Muted, p.Disabled = v.checked("muted"), v.checked("paused")
}

func editFeed(v *visit) error {
	s, err := v.user.Edit(v.ctx, v.id(), v.readSettings)
	if err != nil {
		return err
	}
	return v.done(feedPath(s.ID), notice{Text: "The feed's settings are saved."})
}

func checkFeed(v *visit) error {
	report, err := v.user.Diagnose(v.ctx, v.id())
	if err != nil {
		return err
	}
	return showFeed(v, report)
}

func unsubscribe(v *visit) error {
	if err := v.user.Unsubscribe(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/", notice{Text: "You are unsubscribed."})
}

// folder returns the folder that the address names. Its ID is 0 if it exists
// only as the start of other folders' titles.
func (v *visit) folder() (store.Folder, error) {
	name, err := v.name()
	if err != nil {
		return store.Folder{}, err
	}
	folder, err := v.user.FolderTitled(v.ctx, name)
	if errors.Is(err, fault.NotFound) {
		return store.Folder{Title: name}, nil
	}
	return folder, err
}

func folderPage(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	return v.besideSources(v.view("folder", folder.Title, folder), folderPath(folder.Title))
}

func editFolder(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	var muted *bool // left as each inner folder has it, unless the box was changed
	if v.checked("muted") != folder.Muted {
		muted = new(!folder.Muted)
	}
	title := strings.TrimSpace(v.value("title"))
	if err := v.user.EditFolderTree(v.ctx, folder.Title, title, muted); err != nil {
		return err
	}
	return v.done(folderPath(title), notice{Text: "The folder is saved."})
}

func deleteFolder(v *visit) error {
	folder, err := v.folder()
	if err != nil {
		return err
	}
	if err := v.user.DissolveFolder(v.ctx, folder.ID); err != nil {
		return err
	}
	return v.done("/", notice{Text: "The folder is removed, and its feeds are kept."})
}
