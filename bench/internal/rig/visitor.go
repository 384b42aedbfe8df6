package rig

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// A Visitor asks Sheaf what its reader's script does, or an app. A failure ends the run.
type Visitor struct {
	// Header is sent with each request, and Watch, if set, is shown it.
	Header http.Header
	Watch  func(*http.Request)

	api    API
	client http.Client
	answer bytes.Buffer // kept, so that growing it is not timed
}

// Visitor returns one that has a key and no session, and follows no redirect.
func (a API) Visitor() *Visitor {
	jar, err := cookiejar.New(nil)
	Must(err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Visitor{api: a, client: http.Client{Transport: client.Transport, Timeout: client.Timeout, Jar: jar, CheckRedirect: stay}, Header: http.Header{
		"Accept-Encoding": {"identity"}, "X-Requested-With": {"sheaf"}, "X-Auth-Token": {a.Key}, "Authorization": {"GoogleLogin auth=" + a.Key},
	}}
}

// SignIn starts a session.
func (v *Visitor) SignIn() {
	v.Ask("/sign-in", url.Values{"name": {v.api.User}, "password": {v.api.Password}})
}

// Ask gets a path, or posts a form to it, and returns the answer.
func (v *Visitor) Ask(path string, form url.Values) string {
	if form == nil {
		return v.Do("GET "+path, "")
	}
	return v.Do("POST "+path, form.Encode())
}

// Do sends a request like "GET /v1/me". A body is sent as JSON, XML or a form, by how it begins.
func (v *Visitor) Do(request, body string) string {
	mediaType := map[string]string{"{": "application/json", "<": "text/xml"}[body[:min(len(body), 1)]]
	return v.succeed(request, cmp.Or(mediaType, "application/x-www-form-urlencoded"), body)
}

// Upload posts a form that has one file.
func (v *Visitor) Upload(path, file string) string {
	const boundary = "the-end-of-the-file"
	return v.succeed("POST "+path, "multipart/form-data; boundary="+boundary,
		"--"+boundary+"\r\nContent-Disposition: form-data; name=file; filename=file\r\n\r\n"+file+"\r\n--"+boundary+"--\r\n")
}

// Refused sends a request that must get the status.
func (v *Visitor) Refused(request string, want int) {
	status := v.send(request, "", "")
	Check(status == want, "%s: status %d, want %d", request, status, want)
}

func (v *Visitor) succeed(request, mediaType, body string) string {
	status := v.send(request, mediaType, body)
	Check(status < http.StatusBadRequest, "%s: status %d: %.200s", request, status, v.answer.Bytes())
	return v.answer.String()
}

func (v *Visitor) send(request, mediaType, body string) (status int) {
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequest(method, "http://"+v.api.address+path, strings.NewReader(body))
	Must(err)
	req.Header = v.Header.Clone()
	req.Header.Set("Content-Type", mediaType)
	req.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", rand.N(256), rand.N(256))) // as each visitor is rationed
	if v.Watch != nil {
		v.Watch(req)
	}
	resp, err := v.client.Do(req)
	Must(err)
	defer resp.Body.Close()
	v.answer.Reset()
	_, err = v.answer.ReadFrom(resp.Body)
	Must(err)
	return resp.StatusCode
}
