package miniflux

import (
	"cmp"
	"net/http"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// An enclosure's id is its entry's times maxEnclosures, plus its position.
const maxEnclosures = 100

type enclosure struct {
	ID       int64  `json:"id"`
	UserID   int64  `json:"user_id"`
	EntryID  int64  `json:"entry_id"`
	URL      string `json:"url"`
	MimeType string `json:"mime_type"`
	Size     int64  `json:"size"`
	playback
}

type playback struct {
	Seconds int `json:"media_progression"`
}

func (v view) enclosures(item *store.Item) []enclosure {
	all := make([]enclosure, min(len(item.Enclosures), maxEnclosures))
	for i := range all {
		e := item.Enclosures[i]
		all[i] = enclosure{item.ID*maxEnclosures + int64(i), v.account, item.ID, e.URL, e.Type, e.Length, playback{item.Played[i]}}
	}
	return all
}

// enclosure returns the one that the path names.
func (c *call) enclosure() (enclosure, error) {
	id, err := c.id("enclosure")
	if err != nil {
		return enclosure{}, err
	}
	item, err := c.user.Item(c.ctx, id/maxEnclosures)
	if err != nil {
		return enclosure{}, err
	}
	if all, i := c.view.enclosures(&item), int(id%maxEnclosures); i < len(all) {
		return all[i], nil
	}
	return enclosure{}, fault.NotFound
}

func getEnclosure(c *call) error {
	e, err := c.enclosure()
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, e)
}

func updateEnclosure(c *call) error {
	var body playback
	e, err := c.enclosure()
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	if body.Seconds < 0 {
		return fault.Invalid.Errorf("media progression cannot be negative")
	}
	return c.done(c.user.SetPlayed(c.ctx, e.EntryID, e.URL, body.Seconds))
}
