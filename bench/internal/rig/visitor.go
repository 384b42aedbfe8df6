package rig

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// A Visitor asks Sheaf what its reader's script does, or a Google Reader app.
type Visitor struct {
	api    API
	client http.Client
}

// SignIn returns a visitor with a session.
func (a API) SignIn() *Visitor {
	jar, err := cookiejar.New(nil)
	Must(err)
	v := &Visitor{a, http.Client{Transport: client.Transport, Timeout: client.Timeout, Jar: jar}}
	v.Ask("/sign-in", url.Values{"name": {a.User}, "password": {a.Password}})
	return v
}

// Ask gets a path, or posts a form to it, and returns the answer. A failure ends the run.
func (v *Visitor) Ask(path string, form url.Values) string {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequest(method, "http://"+v.api.address+path, strings.NewReader(form.Encode()))
	Must(err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.Header.Set("Accept-Encoding", "identity")
	req.Header.Set("X-Requested-With", "sheaf")
	req.Header.Set("Authorization", "GoogleLogin auth="+v.api.Key)
	resp, err := v.client.Do(req)
	Must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	Check(err == nil && resp.StatusCode == http.StatusOK, "%s %s: %s, %v: %.200s", method, path, resp.Status, err, body)
	return string(body)
}
