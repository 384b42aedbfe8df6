package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// URL fetches and validates a document, and checks how it is served.
func (a *Auditor) URL(ctx context.Context, address string) *Result {
	return a.fetch(ctx, fetch.Request{URL: address}, a.Base, nil)
}

func (a *Auditor) fetch(ctx context.Context, req fetch.Request, base string, reread func(*Result, io.Reader)) *Result {
	resp, err := a.Client().Do(ctx, req)
	if err != nil {
		return Failed(req.URL, err)
	}
	// After a temporary redirect, the address asked for is still the document's own.
	own, _ := fetch.ParseURL(cmp.Or(resp.MovedTo, req.URL)) // it has just been fetched
	own.User, own.Fragment = nil, ""
	result := a.validate(req.URL, resp.Body, cmp.Or(base, own.String()), cmp.Or(a.Charset, resp.Charset()), reread)
	_ = resp.Close()
	if result.Format == "" {
		return result
	}
	if resp.MovedTo != "" {
		result.add(feed.Moved, "the document has moved for good to "+fetch.Redact(resp.MovedTo), "")
	}
	checkMediaType(result, resp.MediaType())
	a.checkConditional(ctx, result, req, resp)
	return result
}

func checkMediaType(result *Result, served string) {
	best := result.Format.MediaType()
	var others []string
	switch result.Format {
	case feed.JSONFeed1, feed.JSONFeed11:
		others = []string{"application/json"}
	case feed.SitemapText:
	case feed.RSS090, feed.RSS10:
		others = []string{"application/xml", "text/xml", feed.RSS20.MediaType()}
	default:
		others = []string{"application/xml", "text/xml"}
	}
	if slices.Contains([]feed.Format{feed.Sitemap, feed.SitemapIndex, feed.SitemapText}, result.Format) {
		others = append(others, "application/gzip", "application/x-gzip")
	}
	if served != best && !slices.Contains(others, served) {
		result.add(feed.WrongContentType, fmt.Sprintf("the document is served as %.80q", served), "Serve it as "+best+".")
	}
}

// checkConditional asks again as a reader does at its next poll.
func (a *Auditor) checkConditional(ctx context.Context, result *Result, req fetch.Request, first *fetch.Response) {
	if first.ETag == "" && first.LastModified == "" {
		result.add(feed.NoConditionalGet, "the server sends neither ETag nor Last-Modified, so every poll downloads the whole document", "")
		return
	}
	req.ETag, req.LastModified = first.ETag, first.LastModified
	again, err := a.Client().Do(ctx, req)
	if err != nil {
		result.add(feed.NoConditionalGet, "a conditional request failed: "+err.Error(), "")
		return
	}
	_ = again.Close()
	switch {
	case again.NotModified:
	case again.ETag != first.ETag || again.LastModified != first.LastModified:
		result.add(feed.NoConditionalGet, "the ETag or Last-Modified changed between two requests, so a poll never gets 304",
			"Derive them from the content, not from the time of the request.")
	default:
		result.add(feed.NoConditionalGet, fmt.Sprintf("a request with the server's own ETag and Last-Modified got %d, not 304", again.Status),
			"Compare If-None-Match and If-Modified-Since before answering. Compression that alters the ETag is a usual cause.")
	}
}
