package harvest

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	iconsAtOnce  = 32
	maxIconBytes = 512 << 10
	// iconRetry is how long a site without an icon is left alone.
	iconRetry = 14 * 24 * time.Hour
)

// fetchIcons fetches the icons that are due. One is made due by the commit of
// its source's entries.
func (h *Harvester) fetchIcons(ctx context.Context) {
	for ctx.Err() == nil {
		jobs, err := h.store.LeaseIcons(ctx, h.claim(iconsAtOnce))
		if h.report(ctx, "leasing icons", err); len(jobs) == 0 {
			return
		}
		// The leases are not renewed, so the work must end within their term.
		leased, cancel := context.WithTimeout(ctx, h.config.Term*3/4)
		var group sync.WaitGroup
		for i := range jobs {
			group.Go(func() { h.findIcon(leased, &jobs[i]) })
		}
		group.Wait()
		cancel()
		h.report(ctx, "storing icons", h.store.SaveIcons(ctx, jobs))
	}
}

func (h *Harvester) findIcon(ctx context.Context, job *store.IconJob) {
	request := fetch.Request{URL: job.URL, Accept: "image/*", MaxBytes: maxIconBytes}
	if job.Trusted {
		request.Trust = job.URL
	}
	if job.IsSite {
		request.URL += "favicon.ico"
	}
	job.RetryAt = h.store.Now().Add(iconRetry)
	if job.Type, job.Data = h.image(ctx, request); job.Type != "" {
		job.RetryAt = store.Never()
	}
}

// image returns nothing unless the answer is a bitmap. It goes by the bytes, so
// that no HTML or SVG, which can carry scripts, is ever served as an icon.
func (h *Harvester) image(ctx context.Context, request fetch.Request) (mediaType string, data []byte) {
	response, err := h.client.Do(ctx, request)
	if err != nil {
		return "", nil
	}
	data, err = response.Bytes()
	if mediaType = http.DetectContentType(data); err != nil || !strings.HasPrefix(mediaType, "image/") {
		return "", nil
	}
	return mediaType, data
}
