package fetch

import (
	"context"
	"net/http"
	"time"
)

// The limits on calling back someone who asked for news. A host that is slow
// fails with [ErrBusy] rather than keep the workers from every other.
const (
	CallbackTimeout  = 10 * time.Second
	CallbackPatience = time.Second
)

// Deliver posts a request's body to a callback, and fails unless the answer is 2xx.
func (c *Client) Deliver(ctx context.Context, req Request) error {
	req.Method, req.Accept, req.Timeout, req.Patience = http.MethodPost, "*/*", CallbackTimeout, CallbackPatience
	resp, err := c.Do(ctx, req)
	if err != nil {
		return err
	}
	defer resp.discard()
	if resp.NotModified {
		return c.refusal(resp)
	}
	return nil
}
