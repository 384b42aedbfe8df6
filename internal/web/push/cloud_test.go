package push_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"
)

// withCloud is a feed that names a cloud at a server's /?rsscloud=notify, as WordPress does.
func withCloud(cloud *server, protocol string, titles ...string) string {
	at, _ := url.Parse(cloud.URL) // it is a server's own
	feed := fmt.Sprintf(`<rss version="2.0"><channel><title>Harbour</title>
		<cloud domain="%s" port="%s" path="/?rsscloud=notify" registerProcedure="cloud.pleaseNotify" protocol="%s"/>`, at.Hostname(), at.Port(), protocol)
	for _, title := range titles {
		feed += "<item><title>" + title + "</title></item>"
	}
	return feed + "</channel></rss>"
}

func TestCloudByForm(t *testing.T) {
	each(t, func(r *rig) {
		cloud, callbacks, topic := newServer(r), make(chan string, 9), r.blog.URL+"/feed"
		cloud.handle("/", func(w http.ResponseWriter, req *http.Request) {
			callback := "http://" + req.PostFormValue("domain") + ":" + req.PostFormValue("port") + req.PostFormValue("path")
			challenge := func(feed string) answer { return send(r, callback+"?challenge=x1&url="+url.QueryEscape(feed), "") }
			ok := req.FormValue("rsscloud") == "notify" && req.PostFormValue("protocol") == "http-post" && req.PostForm.Has("notifyProcedure") &&
				req.PostFormValue("url1") == topic && challenge(topic) == answer{http.StatusOK, "x1"} && challenge(topic+"2").Status == http.StatusNotFound
			callbacks <- callback
			_, _ = fmt.Fprintf(w, `<?xml version="1.0"?><notifyResult success="%t" msg="Registered."/>`, ok)
		})
		r.blog.serve("/feed", withCloud(cloud, "http-post", "first"))
		id := r.subscribe("/feed")
		r.same([]any{r.push(id).Failure, r.push(id).EndsAt}, []any{"", r.clock.Now().Add(25 * time.Hour)})
		callback := <-callbacks
		notify := func(feed string) int { return send(r, callback, "url="+url.QueryEscape(feed)).Status }
		r.same(send(r, callback+"?challenge=x2&url="+url.QueryEscape(topic), "").Status, http.StatusNotFound)

		r.blog.serve("/feed", withCloud(cloud, "http-post", "first", "second"))
		r.same(notify(topic+"2"), http.StatusNotFound)
		r.after(0)
		r.shows(id, "first")
		r.same(notify(topic), http.StatusOK)
		r.after(0)
		r.shows(id, "first", "second")
		r.holds(r.source(id).Reason, "it is pushed")

		r.after(23 * time.Hour)
		r.same(cloud.count("/"), 1)
		r.after(time.Hour)
		r.same([]any{cloud.count("/"), <-callbacks}, []any{2, callback})

		cloud.serve("/", `<notifyResult success="false" msg="No such feed."/>`)
		r.after(day)
		r.same(r.push(id).Failure, "refused the registration: No such feed.")
		r.clock.Advance(time.Hour)
		r.same(notify(topic), http.StatusGone)
	})
}

func TestCloudByXMLRPC(t *testing.T) {
	each(t, func(r *rig) {
		cloud, topic := newServer(r), r.blog.URL+"/feed"
		notices := make(chan func(feed string) answer, 9)
		registration := regexp.MustCompile(`<methodName>cloud.pleaseNotify</methodName>.*?<string>([\w.]+)<.*?<int>(\d+)<.*?<string>(/.+?)<.*?<string>xml-rpc<` +
			`.*?<array><data><value><string>` + topic + `<.*?</array>.*?<string>(.+?)<`)
		cloud.handle("/", func(w http.ResponseWriter, req *http.Request) {
			body, _ := io.ReadAll(req.Body) // a short one does not match
			m := registration.FindStringSubmatch(string(body))
			if m == nil {
				r.Errorf("the registration is %s", body)
				return
			}
			notify := func(feed string) answer {
				return send(r, "http://"+m[4]+":"+m[2]+m[3], call(m[1], feed), "Content-Type", "text/xml")
			}
			notices <- notify
			// It tests the callback with an ordinary notice.
			_, _ = io.WriteString(w, notify(topic).Body)
		})
		r.blog.serve("/feed", withCloud(cloud, "xml-rpc", "first"))
		id := r.subscribe("/feed")
		r.same([]any{r.push(id).Failure, r.push(id).Live(r.clock.Now())}, []any{"", true})

		notify := <-notices
		r.blog.serve("/feed", withCloud(cloud, "xml-rpc", "first", "second"))
		r.same(notify(topic+"2").Status, http.StatusNotFound)
		r.holds(notify(topic).Body, "<boolean>1</boolean>")
		r.after(0)
		r.shows(id, "first", "second")

		r.check(r.user.Unsubscribe(r.Context(), id))
		r.same(notify(topic).Status, http.StatusGone)
		r.after(2 * day)
		r.same(cloud.count("/"), 1)
	})
}

func TestACloudThatSpeaksSOAPIsPassedOver(t *testing.T) {
	once(t, func(r *rig) {
		r.blog.serve("/feed", withCloud(newServer(r), "soap"))
		r.same(r.push(r.subscribe("/feed")) == nil, true)
	})
}
