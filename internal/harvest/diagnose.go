package harvest

import (
	"context"
	"errors"
	"os"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Diagnose fetches the document at a source's address, and has the validator
// judge it. Repeats of a finding are counted rather than listed.
func Diagnose(ctx context.Context, client *fetch.Client, origin store.Origin) (*feed.Report, error) {
	briefly := sheaf.WithLimits(feed.Limits{Repeats: 1, Decompressed: fetch.DefaultMaxBytes})
	if origin.Scrapes() {
		return nil, errors.New("this follows a web page, so there is no feed to validate")
	}
	if path, ok := filePath(origin.URL); ok && origin.Trusted {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return sheaf.Validate(file, briefly)
	}
	response, err := client.Do(ctx, Request(origin, origin.URL))
	if err != nil {
		return nil, err
	}
	defer response.Close()
	return sheaf.Validate(response.Body, briefly, sheaf.WithBase(response.URL.String()), sheaf.WithCharset(response.Charset()))
}
