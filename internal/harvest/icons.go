package harvest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	iconsAtOnce  = 32
	maxIconBytes = 512 << 10
	// homePageBytes is enough of a page for its head.
	homePageBytes = 256 << 10

	// How long to leave a site that has no icon, and one that did not answer.
	missingIconRetry = 30 * 24 * time.Hour
	failedIconRetry  = 3 * 24 * time.Hour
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
	err := h.fetchImage(ctx, request, &job.Icon)
	if job.IsSite && (errors.Is(err, errNoBitmap) || fetch.Status(err) == http.StatusNotFound) {
		if request.URL, err = h.namedIcon(ctx, job.URL, request.Trust); err == nil {
			err = h.fetchImage(ctx, request, &job.Icon)
		}
	}
	switch {
	case err == nil:
		job.RetryAt = store.Never()
	case errors.Is(err, errNoBitmap), errors.Is(err, fetch.ErrDisallowed), fetch.Status(err) == http.StatusNotFound:
		job.RetryAt = h.store.Now().Add(missingIconRetry)
	default:
		job.RetryAt = h.store.Now().Add(failedIconRetry)
	}
}

// namedIcon returns the address of the icon that a home page names.
func (h *Harvester) namedIcon(ctx context.Context, home, trust string) (string, error) {
	response, err := h.client.Page(ctx, fetch.Request{URL: home, Accept: "text/html", Trust: trust})
	if err != nil {
		return "", err
	}
	defer response.Close()
	start, err := page.Read(io.LimitReader(response.Body, homePageBytes), response.URL.String(), response.Charset())
	if err != nil {
		return "", err
	}
	if icon := start.Scan().Icon; icon != "" {
		return icon, nil
	}
	return "", errNoBitmap
}

var errNoBitmap = errors.New("no bitmap is there")

// fetchImage goes by the bytes, so that no HTML or SVG, which can carry scripts,
// is ever served as an icon.
func (h *Harvester) fetchImage(ctx context.Context, request fetch.Request, into *store.Icon) error {
	response, err := h.client.Do(ctx, request)
	if err != nil {
		return err
	}
	data, err := response.Bytes()
	if err != nil {
		return err
	}
	mediaType := http.DetectContentType(data)
	if !strings.HasPrefix(mediaType, "image/") {
		return errNoBitmap
	}
	into.Type, into.Data = mediaType, data
	return nil
}
