package xmlrpc_test

import (
	"bytes"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

// FuzzRead checks that nothing panics, and that a call's method and scalars,
// once read, can be written and read again.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`<?xml version="1.0" encoding="ISO-8859-1"?><methodCall><methodName>weblogUpdates.ping</methodName>
		<params><param><value>Quay &amp; Caf&eacute;</value></param><param><value><string><![CDATA[https://example.org/]]></string></value></param></params></methodCall>`))
	f.Add(xmlrpc.Call{Method: "m", Params: []xmlrpc.Value{xmlrpc.Array(xmlrpc.Int(1), xmlrpc.Struct(xmlrpc.Member{Name: "a", Value: xmlrpc.Bool(true)}))}}.Encode())
	f.Add(xmlrpc.Response(xmlrpc.String("thanks")))
	f.Add((&xmlrpc.Fault{Code: 4, Message: "no"}).Encode())
	f.Fuzz(func(t *testing.T, document []byte) {
		_, _ = xmlrpc.ReadResponse(bytes.NewReader(document)) // any error will do
		call, err := xmlrpc.ReadCall(bytes.NewReader(document))
		if err != nil {
			return
		}
		plain := xmlrpc.Call{Method: call.Method}
		for _, param := range call.Params {
			plain.Params = append(plain.Params, xmlrpc.String(param.Text))
		}
		again, err := xmlrpc.ReadCall(bytes.NewReader(plain.Encode()))
		if err != nil || !bytes.Equal(again.Encode(), plain.Encode()) {
			t.Errorf("%q comes back as %q, %v", plain.Encode(), again.Encode(), err)
		}
	})
}
