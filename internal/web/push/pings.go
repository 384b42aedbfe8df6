package push

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

// thanks is what clients of the REST form look for.
const thanks = "Thanks for the ping."

// The fault codes that XML-RPC servers commonly share.
const (
	notWellFormed = -32700
	noSuchMethod  = -32601
)

// maxFindings is how many of the validator's findings the answer to a ping lists.
const maxFindings = 10

// maxSubmission is the most bytes in an IndexNow submission.
const maxSubmission = 4 << 20

// ping passes on a ping's addresses, the most exact first, and returns the words
// for its sender. At a portal's address it may also be a request to join.
func (s *server) ping(r *http.Request, addresses ...string) (string, error) {
	addresses, err := push.Addresses(addresses)
	if err != nil {
		return "", err
	}
	if err := s.site.Listener.Ping(addresses); err != nil || r.PathValue("portal") == "" {
		return thanks, err
	}
	a, err := s.site.App.Portals.Pinged(r.Context(), r.PathValue("portal"), s.site.Client(r).Address, addresses)
	if a == nil || err != nil || a.Status != portal.Waiting {
		return thanks, err
	}
	message := fmt.Appendf(nil, "%s %s waits for the approval of the portal's owner. Errors: %d. Warnings: %d.",
		thanks, a.URL, a.Report.Count(feed.Error), a.Report.Count(feed.Warning))
	for _, f := range a.Report.Findings[:min(len(a.Report.Findings), maxFindings)] {
		message = fmt.Appendf(message, "\nline %d: %s: %s", f.Line, f.Severity, f.Message)
	}
	return string(message), nil
}

// rpc answers weblogUpdates and rssCloud pings. XML-RPC has no status but 200.
func (s *server) rpc(w http.ResponseWriter, r *http.Request) error {
	site.Limit(w, r, maxCall)
	call, err := xmlrpc.ReadCall(r.Body)
	if err != nil {
		return reply(w, xmlrpc.MediaType, (&xmlrpc.Fault{Code: notWellFormed, Message: err.Error()}).Encode())
	}
	var result xmlrpc.Value
	switch call.Method {
	case "weblogUpdates.ping", "weblogUpdates.extendedPing":
		// After the name come the site, a page and the feed. WordPress leaves out the page.
		message, err := s.ping(r, call.Param(3).Text, call.Param(2).Text, call.Param(1).Text)
		if err != nil {
			_, message = s.site.Explain(r, err)
		}
		result = xmlrpc.Struct(xmlrpc.Member{Name: "flerror", Value: xmlrpc.Bool(err != nil)}, xmlrpc.Member{Name: "message", Value: xmlrpc.String(message)})
	case "rssCloud.ping":
		_, err := s.ping(r, call.Param(0).Text)
		result = xmlrpc.Bool(err == nil)
	default:
		const known = "the methods are weblogUpdates.ping, weblogUpdates.extendedPing and rssCloud.ping"
		return reply(w, xmlrpc.MediaType, (&xmlrpc.Fault{Code: noSuchMethod, Message: known}).Encode())
	}
	return reply(w, xmlrpc.MediaType, xmlrpc.Response(result))
}

// rest answers a ping in a query with prose, and one in a form as an rssCloud does.
func (s *server) rest(w http.ResponseWriter, r *http.Request) error {
	site.Limit(w, r, maxCall)
	if err := r.ParseForm(); errors.As(err, new(*http.MaxBytesError)) {
		return err
	}
	message, err := s.ping(r, r.Form.Get("rssUrl"), r.Form.Get("changesURL"), r.Form.Get("checkUrl"), r.Form.Get("url"))
	switch {
	case err != nil:
		return err
	case r.Method == http.MethodPost:
		return reply(w, "text/xml", fmt.Appendf(nil, `<result success="true" msg="%s"/>`+"\n", html.EscapeString(message)))
	}
	return reply(w, "text/plain", []byte(message+"\n"))
}

func (s *server) indexNow(w http.ResponseWriter, r *http.Request) error {
	var submission notify.Submission
	if r.Method == http.MethodPost {
		site.Limit(w, r, maxSubmission)
		if err := json.NewDecoder(r.Body).Decode(&submission); err != nil {
			return invalid(fmt.Errorf("the body is not an IndexNow submission in JSON: %w", err))
		}
	} else {
		query := r.URL.Query()
		page, err := url.Parse(query.Get("url"))
		if err != nil {
			return fault.Invalid.Errorf("url is not a web address")
		}
		submission = notify.Submission{Host: page.Host, Key: query.Get("key"), KeyLocation: query.Get("keyLocation"), URLs: []string{query.Get("url")}}
	}
	return s.site.Listener.Submit(r.Context(), submission)
}
