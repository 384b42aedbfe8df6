package app

import (
	"context"
	"crypto/hmac"
	"net/http"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// The most bytes in an image that is fetched for a reader, and how long its host may keep them waiting.
const (
	maxImage      = 32 << 20
	imagePatience = 15 * time.Second
)

// An ImageProxy fetches the images of entries, so that their hosts do not see
// who reads. It fetches only addresses that it has signed.
type ImageProxy struct {
	key    string
	client *fetch.Client
}

// ImageProxy returns the proxy. Its signatures hold on every node, and across restarts.
func (a *App) ImageProxy(ctx context.Context) (ImageProxy, error) {
	key, err := a.store.SigningKey(ctx, "images")
	return ImageProxy{key, a.client}, err
}

// Sign returns the signature that [ImageProxy.Fetch] wants for an address.
func (p ImageProxy) Sign(address string) string { return signature(p.key, address)[:32] }

// Fetch returns the image at an address. Its bytes are not to be trusted.
func (p ImageProxy) Fetch(ctx context.Context, address, signed string) (mediaType string, data []byte, err error) {
	if !hmac.Equal([]byte(signed), []byte(p.Sign(address))) {
		return "", nil, fault.Forbidden.Errorf("this image's address is not signed")
	}
	response, err := p.client.Do(ctx, fetch.Request{URL: address, Accept: "image/webp, image/*", MaxBytes: maxImage, Timeout: imagePatience})
	if err == nil {
		data, err = response.Bytes()
	}
	if err != nil {
		return "", nil, fault.Unreadable.Errorf("%w", err)
	}
	// Many hosts send images as application/octet-stream.
	for _, mediaType := range []string{response.MediaType(), http.DetectContentType(data)} {
		if strings.HasPrefix(mediaType, "image/") {
			return mediaType, data, nil
		}
	}
	return "", nil, fault.Unreadable.Errorf("the address does not lead to an image")
}
