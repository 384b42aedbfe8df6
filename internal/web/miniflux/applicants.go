package miniflux

import (
	"cmp"
	"net/http"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

type applicant struct {
	ID        int64     `json:"id"`
	FeedURL   string    `json:"feed_url"`
	SiteURL   string    `json:"site_url"`
	Title     string    `json:"title"`
	Errors    int       `json:"errors"`
	Warnings  int       `json:"warnings"`
	CreatedAt time.Time `json:"created_at"`
}

func listApplicants(c *call) error {
	folder, err := c.id("category")
	if err != nil {
		return err
	}
	if _, err := c.user.Folder(c.ctx, folder); err != nil {
		return err
	}
	waiting, err := c.user.Applicants(c.ctx)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, each(waiting[folder], func(a *store.Applicant) applicant {
		return applicant{a.ID, a.URL, a.SiteURL, a.Title, a.Errors, a.Warnings, a.CreatedAt}
	}))
}

func (c *call) applicant() (folder, id int64, err error) {
	folder, errFolder := c.id("category")
	id, err = c.id("applicant")
	return folder, id, cmp.Or(errFolder, err)
}

func approveApplicant(c *call) error {
	folder, id, err := c.applicant()
	if err != nil {
		return err
	}
	subscription, err := c.user.Approve(c.ctx, folder, id)
	if err != nil {
		return err
	}
	return c.reply(http.StatusCreated, map[string]int64{"feed_id": subscription})
}

func declineApplicant(c *call) error {
	folder, id, err := c.applicant()
	if err != nil {
		return err
	}
	return c.done(c.user.Decline(c.ctx, folder, id))
}
