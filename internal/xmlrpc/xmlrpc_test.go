package xmlrpc_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

func TestCallSurvivesRoundTrip(t *testing.T) {
	want := xmlrpc.Call{Method: "rssCloud.pleaseNotify", Params: []xmlrpc.Value{
		xmlrpc.String("a <b> & ]]> é"), xmlrpc.Int(5337), xmlrpc.Bool(true), {Text: "untyped"},
		xmlrpc.Array(xmlrpc.String("one"), xmlrpc.Array()),
		xmlrpc.Struct(xmlrpc.Member{Name: "flerror", Value: xmlrpc.Bool(false)}),
	}}
	got, err := xmlrpc.ReadCall(bytes.NewReader(want.Encode()))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("ReadCall: %v\n%s", err, diff)
	}
}

func TestCallAsBlogsSendIt(t *testing.T) {
	got, err := xmlrpc.ReadCall(strings.NewReader("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n" +
		"<methodCall>\n <methodName> weblogUpdates.ping </methodName>\n <params>\n" +
		"  <param><value>Caf\xe9 &amp; th&eacute;</value></param>\n" +
		"  <param><value>\n   <string>https://example.org/</string>\n  </value></param>\n </params>\n</methodCall>"))
	if err != nil || got.Method != "weblogUpdates.ping" || got.Param(0).Text != "Café & thé" ||
		got.Param(1).Text != "https://example.org/" || got.Param(2).Text != "" {
		t.Errorf("ReadCall = %+v, %v", got, err)
	}
}

func TestResponses(t *testing.T) {
	if v, err := xmlrpc.ReadResponse(bytes.NewReader(xmlrpc.Response(xmlrpc.Bool(true)))); err != nil || !v.IsTrue() {
		t.Errorf("a true response = %v, %v", v, err)
	}
	want := &xmlrpc.Fault{Code: 4, Message: "Too many <parameters>"}
	_, err := xmlrpc.ReadResponse(bytes.NewReader(want.Encode()))
	if got, ok := errors.AsType[*xmlrpc.Fault](err); !ok || *got != *want {
		t.Errorf("a fault = %v; want %v", err, want)
	}
	for _, junk := range []string{"", "<html><body>Parked</body></html>", "<methodResponse/>",
		"<methodResponse><params><param>" + strings.Repeat("<value><array><data>", 50_000)} {
		if _, err := xmlrpc.ReadResponse(strings.NewReader(junk)); err == nil {
			t.Errorf("%.40q is taken for a response", junk)
		}
	}
}
