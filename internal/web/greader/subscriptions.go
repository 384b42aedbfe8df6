package greader

import (
	"cmp"
	"errors"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

type subscription struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	URL        string   `json:"url"`
	HTMLURL    string   `json:"htmlUrl"`
	IconURL    string   `json:"iconUrl"`
	Categories [1]label `json:"categories"`
}

func listSubscriptions(c *call) error {
	outlines, err := c.user.Outlines(c.ctx)
	if err != nil {
		return err
	}
	labels, err := c.folderLabels()
	if err != nil {
		return err
	}
	icons, err := c.user.IconNames(c.ctx)
	if err != nil {
		return err
	}
	listed, iconBase := make([]subscription, len(outlines)), c.site.URL(c.r, site.IconPath)
	for i, o := range outlines {
		label, ok := labels[o.FolderID]
		if !ok { // it has been removed between the two reads
			label = folderLabel(store.Folder{Title: store.DefaultFolder})
		}
		listed[i] = subscription{ID: feedStream(o.ID), Title: o.Title, URL: o.URL, HTMLURL: o.SiteURL}
		if listed[i].Categories[0] = label; o.IconID != 0 {
			listed[i].IconURL = iconBase + icons.Of(o.IconID)
		}
	}
	return c.reply(map[string][]subscription{"subscriptions": listed})
}

type quickAdded struct {
	Results    int    `json:"numResults"`
	Query      string `json:"query"`
	StreamID   string `json:"streamId,omitempty"`
	StreamName string `json:"streamName,omitempty"`
	Error      string `json:"error,omitempty"`
}

func quickAdd(c *call) error {
	address := strings.TrimPrefix(c.form.Get("quickadd"), feedPrefix)
	sub, err := c.user.Subscribe(c.ctx, store.Plan{Origin: store.Origin{URL: address}})
	switch {
	case errors.Is(err, fault.Invalid), errors.Is(err, fault.Unreadable), errors.Is(err, fault.Conflict):
		return c.reply(quickAdded{Query: address, Error: err.Error()})
	case err != nil:
		return err
	}
	return c.reply(quickAdded{Results: 1, Query: address, StreamID: feedStream(sub.ID), StreamName: sub.Title()})
}

// editSubscriptions does the action ac to each stream s, with the title t at the same position.
func editSubscriptions(c *call) error {
	streams, err := c.streams()
	if err != nil {
		return err
	}
	titles := make([]string, len(streams))
	copy(titles, c.form["t"])
	action := c.form.Get("ac")
	change := map[string]func(c *call, stream, title string) error{"unsubscribe": (*call).unsubscribe, "edit": (*call).edit}[action]
	switch {
	case len(streams) == 0, change == nil && action != "subscribe":
		return fault.Invalid.Errorf("give a stream s, and subscribe, unsubscribe or edit as ac")
	case change == nil:
		return c.done(c.subscribe(streams, titles))
	}
	return c.together(func(c *call) error {
		for i, stream := range streams {
			if err := change(c, stream, titles[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *call) subscribe(streams, titles []string) error {
	plans := make([]store.Plan, len(streams))
	for i, stream := range streams {
		plans[i] = store.Plan{
			Origin:   store.Origin{URL: strings.TrimPrefix(stream, feedPrefix)},
			Folder:   store.Placement{Title: labelOf(c.form.Get("a"))},
			Settings: store.Settings{OwnTitle: titles[i]},
		}
	}
	_, err := c.user.SubscribeEach(c.ctx, plans)
	return err
}

func (c *call) unsubscribe(stream, _ string) error {
	sub, err := c.subscription(stream)
	if err != nil {
		return err
	}
	return c.user.Unsubscribe(c.ctx, sub.ID)
}

// edit moves a feed into the label a or, if it only loses its label r, into the default folder.
func (c *call) edit(stream, title string) error {
	sub, err := c.subscription(stream)
	if err != nil {
		return err
	}
	_, err = c.user.Edit(c.ctx, sub.ID, func(p *store.Plan) {
		p.OwnTitle = cmp.Or(title, p.OwnTitle)
		if added := labelOf(c.form.Get("a")); added != "" || labelOf(c.form.Get("r")) == sub.Folder.Title {
			p.Folder = store.Placement{Title: added}
		}
	})
	return err
}

func importList(c *call) error {
	site.AllowUpload(c.w, c.r)
	_, err := c.user.ImportList(c.ctx, c.r.Body)
	return c.done(err)
}

func exportList(c *call) error {
	return c.site.Stream(c.w, c.r, "text/xml; charset=utf-8", func() error { return c.user.ExportList(c.ctx, c.w) })
}
