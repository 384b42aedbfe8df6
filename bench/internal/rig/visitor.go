package rig

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// A Visitor asks Sheaf what its reader's script does, or a Google Reader app.
type Visitor struct {
	api      API
	client   http.Client
	requests int
	answer   bytes.Buffer // kept, so that growing it is not timed
}

// SignIn returns a visitor with a session.
func (a API) SignIn() *Visitor {
	jar, err := cookiejar.New(nil)
	Must(err)
	v := &Visitor{api: a, client: http.Client{Transport: client.Transport, Timeout: client.Timeout, Jar: jar}}
	v.Ask("/sign-in", url.Values{"name": {a.User}, "password": {a.Password}})
	return v
}

// Ask gets a path, or posts a form to it, and returns the answer. A failure ends the run.
func (v *Visitor) Ask(path string, form url.Values) string {
	if form == nil {
		return v.request(http.MethodGet, path, "", "")
	}
	return v.Send(path, "application/x-www-form-urlencoded", form.Encode())
}

// Send is Ask for a body of any type.
func (v *Visitor) Send(path, mediaType, body string) string {
	return v.request(http.MethodPost, path, mediaType, body)
}

func (v *Visitor) request(method, path, mediaType, sent string) string {
	req, err := http.NewRequest(method, "http://"+v.api.address+path, strings.NewReader(sent))
	Must(err)
	req.Header.Set("Content-Type", mediaType)
	req.Header.Set("Accept-Encoding", "identity")
	req.Header.Set("X-Requested-With", "sheaf")
	req.Header.Set("X-Auth-Token", v.api.Key)
	req.Header.Set("Authorization", "GoogleLogin auth="+v.api.Key)
	// A portal rations each of its visitors.
	v.requests++
	req.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", byte(v.requests>>8), byte(v.requests)))
	resp, err := v.client.Do(req)
	Must(err)
	defer resp.Body.Close()
	v.answer.Reset()
	_, err = v.answer.ReadFrom(resp.Body)
	Check(err == nil && resp.StatusCode == http.StatusOK, "%s %s: %s, %v: %.200s", method, path, resp.Status, err, v.answer.Bytes())
	return v.answer.String()
}
