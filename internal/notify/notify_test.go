package notify_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
)

func rpcReply(value string) string {
	return "<methodResponse><params><param><value>" + value + "</value></param></params></methodResponse>"
}

func pingReply(flerror, message string) string {
	return rpcReply("<struct><member><name>flerror</name><value><boolean>" + flerror + "</boolean></value></member>" +
		"<member><name>message</name><value>" + message + "</value></member></struct>")
}

func rpcCall(method string, params ...string) string {
	return "text/xml <?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<methodCall><methodName>" + method + "</methodName><params><param><value><string>" +
		strings.Join(params, "</string></value></param><param><value><string>") + "</string></value></param></params></methodCall>\n"
}

func TestSpeaker(t *testing.T) {
	const (
		site, feedURL = "https://example.org/", "https://example.org/feed.rss"
		form          = "application/x-www-form-urlencoded "
		escapedFeed   = "https%3A%2F%2Fexample.org%2Ffeed.rss"
		fault         = "<methodResponse><fault><value><struct><member><name>faultCode</name><value><i4>1</i4></value></member>" +
			"<member><name>faultString</name><value>no such method</value></member></struct></value></fault></methodResponse>"
	)
	s := notify.Speaker{Client: fetch.New(fetch.Options{Unguarded: true})}
	ctx := t.Context()
	submit := func(at string) (string, error) {
		return s.Submit(ctx, at, notify.Submission{Host: "example.org", Key: "abcd-1234", KeyLocation: site + "abcd-1234.txt", URLs: []string{site}})
	}
	publish := func(at string) (string, error) { return s.Publish(ctx, at, feedURL) }
	cloud := func(at string) (string, error) { return s.PingCloud(ctx, at+"/ping", feedURL) }
	cloudRPC := func(at string) (string, error) { return s.PingCloud(ctx, at+"/RPC2", feedURL) }
	ping := func(at string) (string, error) {
		return s.Ping(ctx, at, notify.Weblog{Name: "Tea & <toast>", URL: site, Feed: feedURL})
	}
	extended := rpcCall("weblogUpdates.extendedPing", "Tea &amp; &lt;toast&gt;", site, site, feedURL)

	for _, tt := range []struct {
		name            string
		speak           func(at string) (string, error)
		status          int
		replies, heard  []string
		answer, failure string
	}{
		{name: "IndexNow takes it", speak: submit, status: 200, answer: "200 OK", heard: []string{
			`application/json; charset=utf-8 {"host":"example.org","key":"abcd-1234","keyLocation":"https://example.org/abcd-1234.txt","urlList":["https://example.org/"]}`}},
		{name: "IndexNow has yet to check the key", speak: submit, status: 202, answer: "yet to be checked"},
		{name: "IndexNow finds no key", speak: submit, status: 403, failure: "key file"},
		{name: "IndexNow sees a foreign address", speak: submit, status: 422, failure: "not those of the key's site"},
		{name: "a hub takes it", speak: publish, status: 204, answer: "204", heard: []string{form + "hub.mode=publish&hub.topic=" + escapedFeed + "&hub.url=" + escapedFeed}},
		{name: "a hub is down", speak: publish, status: 503, failure: "503"},
		{name: "a redirect would drop the message", speak: publish, status: 301, failure: "301"},
		{name: "a cloud takes it", speak: cloud, status: 200, replies: []string{`<result success="true" msg="Thanks for the ping."/>`},
			answer: "Thanks for the ping.", heard: []string{form + "url=" + escapedFeed}},
		{name: "a cloud refuses with 200", speak: cloud, status: 200, replies: []string{`<result success="false" msg="Too&#10;soon&#x9b;"/>`}, failure: "refused the ping: Too soon"},
		{name: "a parked domain is no cloud", speak: cloud, status: 200, replies: []string{"<html></html>"}, failure: "not as an rssCloud"},
		{name: "a cloud by XML-RPC", speak: cloudRPC, status: 200, replies: []string{rpcReply("<boolean>1</boolean>")},
			answer: "accepted", heard: []string{rpcCall("rssCloud.ping", feedURL)}},
		{name: "an extended ping", speak: ping, status: 200, replies: []string{pingReply("0", "Thanks")}, answer: "Thanks", heard: []string{extended}},
		{name: "a plain ping after a fault", speak: ping, status: 200, replies: []string{fault, pingReply("0", "Thanks")}, answer: "Thanks",
			heard: []string{extended, rpcCall("weblogUpdates.ping", "Tea &amp; &lt;toast&gt;", site)}},
		{name: "a plain ping after an HTTP error", speak: ping, status: 500, failure: "500",
			heard: []string{extended, rpcCall("weblogUpdates.ping", "Tea &amp; &lt;toast&gt;", site)}},
		{name: "no second ping when asked to slow down", speak: ping, status: 429, failure: "429", heard: []string{extended}},
		{name: "an answer without a verdict", speak: ping, status: 200, replies: []string{rpcReply("Hello")}, failure: "not as a ping server"},
		{name: "a hub gives its reason", speak: publish, status: 400, replies: []string{"Unknown\ntopic"}, failure: "400 Bad Request (Unknown topic)"},
		{name: "a refused ping", speak: ping, status: 200, replies: []string{pingReply("1", "Slow down"), pingReply("1", "Slow down")}, failure: "Slow down"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var heard []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodPost {
					return
				}
				body, _ := io.ReadAll(r.Body)
				heard = append(heard, r.Header.Get("Content-Type")+" "+string(body))
				w.Header().Set("Location", "/moved")
				w.WriteHeader(tt.status)
				if len(heard) <= len(tt.replies) {
					_, _ = io.WriteString(w, tt.replies[len(heard)-1])
				}
			}))
			defer server.Close()
			answer, err := tt.speak(server.URL)
			if tt.failure != "" && (err == nil || !strings.Contains(err.Error(), tt.failure)) {
				t.Errorf("error = %v; want %q", err, tt.failure)
			}
			if tt.failure == "" && (err != nil || !strings.Contains(answer, tt.answer)) {
				t.Errorf("answer = %q, %v; want %q", answer, err, tt.answer)
			}
			if diff := cmp.Diff(tt.heard, heard); tt.heard != nil && diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCloudElement(t *testing.T) {
	for ping, want := range map[string]*feed.Cloud{
		"https://cloud.example.org/ping":     {Domain: "cloud.example.org", Port: 443, Path: "/pleaseNotify", Protocol: "http-post"},
		"http://cloud.example.org:5337/RPC2": {Domain: "cloud.example.org", Port: 5337, Path: "/RPC2", Protocol: "xml-rpc", Procedure: "rssCloud.pleaseNotify"},
		"https://cloud.example.org/other":    nil,
	} {
		if diff := cmp.Diff(want, notify.Cloud(ping)); diff != "" {
			t.Errorf("%s: %s", ping, diff)
		}
	}
}
