package reader

import (
	"net/http"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

type feedSettings struct {
	Checkup  checkup
	Form     planForm
	Progress store.Progress
	// Listening says that the server has an address to give to hubs.
	Listening bool
	// Report is the validator's, once it has been asked.
	Report *feed.Report
}

func feedPage(v *visit) error { return showFeed(v, nil) }

func showFeed(v *visit, report *feed.Report) error {
	c, err := v.user.Checkup(v.ctx, v.id())
	if err != nil {
		return err
	}
	page := feedSettings{Checkup: checkup{&c, v.clock}, Report: report, Listening: v.site.Public != nil, Form: planForm{Plan: c.Plan()}}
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
