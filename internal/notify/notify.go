// Package notify tells other services that a site has changed, by IndexNow,
// WebSub, rssCloud and weblogUpdates. Each call returns the service's answer
// in words, or an error if it did not take the news.
package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

const (
	maxAnswer = 1 << 20
	formType  = "application/x-www-form-urlencoded"
)

// A Speaker announces changes.
type Speaker struct {
	Client *fetch.Client
	// Trust is as in [fetch.Request].
	Trust string
}

// An answer is a successful HTTP reply.
type answer struct {
	status int
	body   io.Reader
}

func (a answer) String() string { return fmt.Sprint(a.status, " ", http.StatusText(a.status)) }

func (s Speaker) post(ctx context.Context, endpoint, contentType string, body []byte) (answer, error) {
	resp, err := s.Client.Do(ctx, fetch.Request{
		URL: endpoint, Method: http.MethodPost, Body: body, ContentType: contentType, Accept: "*/*", MaxBytes: maxAnswer, Trust: s.Trust,
	})
	if refusal, ok := errors.AsType[*fetch.StatusError](err); ok && Quotable(refusal.Reason) != "" {
		return answer{}, fmt.Errorf("%w (%s)", err, Quotable(refusal.Reason))
	} else if err != nil {
		return answer{}, err
	}
	data, err := resp.Bytes()
	return answer{resp.Status, bytes.NewReader(data)}, err
}

func (s Speaker) postForm(ctx context.Context, endpoint string, form url.Values) (answer, error) {
	return s.post(ctx, endpoint, formType, []byte(form.Encode()))
}

// Call makes an XML-RPC call whose parameters are strings.
func (s Speaker) Call(ctx context.Context, endpoint, method string, params ...string) (xmlrpc.Value, error) {
	call := xmlrpc.Call{Method: method}
	for _, param := range params {
		call.Params = append(call.Params, xmlrpc.String(param))
	}
	return s.send(ctx, endpoint, call)
}

func (s Speaker) send(ctx context.Context, endpoint string, call xmlrpc.Call) (xmlrpc.Value, error) {
	reply, err := s.post(ctx, endpoint, xmlrpc.MediaType, call.Encode())
	if err != nil {
		return xmlrpc.Value{}, err
	}
	result, err := xmlrpc.ReadResponse(reply.body)
	if fault, ok := errors.AsType[*xmlrpc.Fault](err); ok {
		fault.Message = Quotable(fault.Message)
	}
	return result, err
}

// Quotable returns a service's words as one short line that is safe on a terminal.
func Quotable(words string) string {
	line := strings.Join(strings.FieldsFunc(words, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	return fmt.Sprintf("%.200s", line)
}
