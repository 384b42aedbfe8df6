package web

import (
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/web/portal"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// Workers returns those that do a server's jobs: its hub's, which send the
// feeds that visitors get, and its rules' webhooks.
func Workers(s *site.Site) []queue.Worker {
	return append(s.App.Hub.Workers(portal.Render, s.Log), s.App.Webhooks())
}
