package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// fileInterval is how often a local file is looked at.
const fileInterval = time.Minute

// A download is a source's answer. Its document is nil if the stored one is current.
type download struct {
	*document
	validators store.Validators
	movedTo    string
	header     http.Header
}

func (p *poll) download() (*download, error) {
	if path, ok := filePath(p.lease.URL); ok && p.lease.Trusted {
		return p.openFile(path)
	}
	ctx, send, request := p.ctx, p.client.Do, p.request(cmp.Or(p.memo.Target, p.lease.URL))
	if p.scrapes() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, turnLength)
		defer cancel()
		send = p.client.Page
	}
	if p.memo.Catalogue.Large {
		request.MaxBytes = maxCatalogueBytes
	}
	conditional := request
	conditional.ETag, conditional.LastModified = p.lease.ETag, p.lease.LastModified
	response, err := send(ctx, conditional)
	if err == nil && response.NotModified && p.mayMove(response) {
		// A 304 does not show that the new address has a feed.
		response.Close()
		response, err = send(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	defer response.Close()
	p.outcome.AnsweredAt = p.store.Now()

	// A 304 need not repeat the headers that have not changed.
	if fresh := response.FreshFor(); fresh > 0 || !response.NotModified || response.Header.Get("Cache-Control") != "" {
		p.memo.Rhythm.Fresh = fresh
	}
	if response.NotModified {
		got := &download{validators: p.lease.Validators}
		got.validators.ETag = cmp.Or(response.ETag, p.lease.ETag)
		return got, nil
	}
	got := &download{validators: store.Validators{ETag: response.ETag, LastModified: response.LastModified}, header: response.Header}
	if p.mayMove(response) {
		got.movedTo = response.MovedTo
	}
	got.document, err = p.receive(response.Body, response.URL.String(), response.Charset())
	return got, err
}

func (p *poll) request(address string) fetch.Request { return Request(p.lease.Origin, address) }

// Request returns a request on a source's behalf. Its credentials go only to its own host.
func Request(o store.Origin, address string) fetch.Request {
	request := fetch.Request{URL: address, UserAgent: o.UserAgent}
	if o.HasCredentials() && fetch.SharesSecrets(o.URL, address) {
		request.Username, request.Password, request.Cookie = o.Username, o.Password, o.Cookie
	}
	if o.Trusted {
		request.Trust = o.URL
	}
	return request
}

// mayMove reports whether the source has a new address to keep. The operator's
// trust does not pass to another host.
func (p *poll) mayMove(r *fetch.Response) bool {
	return r.MovedTo != "" && r.MovedTo != p.lease.URL && p.memo.Target == "" && (!p.lease.Trusted || fetch.SharesSecrets(p.lease.URL, r.MovedTo))
}

func (p *poll) openFile(path string) (*download, error) {
	p.outcome.AnsweredAt = p.store.Now()
	file, err := os.Open(path)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the file cannot be read: %w", e.Err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	got := &download{validators: p.lease.Validators}
	if got.validators.ETag = fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size()); got.validators.ETag != p.lease.ETag {
		// No base, or the file's path would enter its entries.
		got.document, err = p.receive(file, "", "")
	}
	return got, err
}

// FileURL returns the address of a source that is a local file.
func FileURL(path string) (string, error) {
	path, err := filepath.Abs(path)
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), err
}

// filePath reverses FileURL.
func filePath(address string) (string, bool) {
	if !strings.HasPrefix(address, "file:") {
		return "", false
	}
	u, err := url.Parse(address)
	if err != nil {
		return "", false
	}
	if onDrive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(onDrive) != "" {
		return filepath.FromSlash(onDrive), true
	}
	return filepath.FromSlash(u.Path), true
}
