package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// services implements "services": stand-ins at $SERVICES for a hub (/hub), an
// rssCloud (/ping), a ping server (/RPC2) and /indexnow, which fails while a
// file "down" exists. Each request is added to the file "heard".
func services(ts *testscript.TestScript, _ bool, _ []string) {
	heard, down := ts.MkAbs("heard"), ts.MkAbs("down")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		earlier, _ := os.ReadFile(heard)
		body, _ := io.ReadAll(r.Body)
		_ = os.WriteFile(heard, fmt.Appendf(earlier, "%s %s\n", r.URL.Path, body), 0o666)
		switch _, err := os.Stat(down); {
		case r.URL.Path == "/indexnow" && err == nil:
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/ping":
			_, _ = io.WriteString(w, `<result success="true" msg="Thanks"/>`)
		case r.URL.Path == "/RPC2":
			_, _ = io.WriteString(w, `<methodResponse><params><param><value><struct>
				<member><name>flerror</name><value><boolean>0</boolean></value></member>
				<member><name>message</name><value>Thanks</value></member>
				</struct></value></param></params></methodResponse>`)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVICES", server.URL)
}
