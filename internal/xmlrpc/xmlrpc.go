// Package xmlrpc reads and writes XML-RPC calls and responses, as far as ping
// servers and rssCloud use them. The caller bounds the size of what it reads.
package xmlrpc

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// MediaType is the Content-Type of calls and responses.
const MediaType = "text/xml"

// A Value is a scalar, an array or a struct. The zero Value is the empty string.
type Value struct {
	// Type is the name of the value's element, such as "int", or "" for none.
	Type string
	// Text is a scalar's text, trimmed.
	Text    string
	Items   []Value
	Members []Member
}

// A Member is one field of a struct.
type Member struct {
	Name  string `xml:"name"`
	Value Value  `xml:"value"`
}

// String returns a string value.
func String(s string) Value { return Value{Type: "string", Text: s} }

// Int returns an integer value.
func Int(n int) Value { return Value{Type: "int", Text: strconv.Itoa(n)} }

// Bool returns a boolean value.
func Bool(b bool) Value {
	if b {
		return Value{Type: "boolean", Text: "1"}
	}
	return Value{Type: "boolean", Text: "0"}
}

// Array returns an array value.
func Array(items ...Value) Value { return Value{Type: "array", Items: items} }

// Struct returns a struct value.
func Struct(members ...Member) Value { return Value{Type: "struct", Members: members} }

// IsTrue reports whether a scalar says yes, whatever its type.
func (v Value) IsTrue() bool { return v.Text == "1" || strings.EqualFold(v.Text, "true") }

// Member returns a struct's field, or the zero Value.
func (v Value) Member(name string) Value {
	for _, m := range v.Members {
		if strings.TrimSpace(m.Name) == name {
			return m.Value
		}
	}
	return Value{}
}

// UnmarshalXML reads a value element.
func (v *Value) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Untyped string `xml:",chardata"`
		Typed   struct {
			XMLName xml.Name
			Text    string   `xml:",chardata"`
			Items   []Value  `xml:"data>value"`
			Members []Member `xml:"member"`
		} `xml:",any"`
	}
	err := d.DecodeElement(&element, &start)
	typed := element.Typed
	*v = Value{typed.XMLName.Local, strings.TrimSpace(element.Untyped + typed.Text), typed.Items, typed.Members}
	return err
}

// String returns the value element.
func (v Value) String() string {
	var inner strings.Builder
	switch v.Type {
	case "":
		return element("value", escape(v.Text))
	case "array":
		for _, item := range v.Items {
			inner.WriteString(item.String())
		}
		return element("value", element("array", element("data", inner.String())))
	case "struct":
		for _, m := range v.Members {
			inner.WriteString(element("member", element("name", escape(m.Name))+m.Value.String()))
		}
	default:
		inner.WriteString(escape(v.Text))
	}
	return element("value", element(v.Type, inner.String()))
}

func element(name, content string) string { return "<" + name + ">" + content + "</" + name + ">" }

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}

// A Call is a method's name and its parameters.
type Call struct {
	Method string  `xml:"methodName"`
	Params []Value `xml:"params>param>value"`
}

// Param returns a parameter, or the zero Value if the call has fewer.
func (c Call) Param(i int) Value {
	if i < len(c.Params) {
		return c.Params[i]
	}
	return Value{}
}

// Encode returns the call as a document.
func (c Call) Encode() []byte {
	return document("methodCall", element("methodName", escape(c.Method))+params(c.Params...))
}

// ReadCall reads a call.
func ReadCall(r io.Reader) (Call, error) {
	var doc struct {
		XMLName xml.Name `xml:"methodCall"`
		Call
	}
	if err := decode(r, &doc); err != nil {
		return Call{}, fmt.Errorf("not an XML-RPC call: %w", err)
	}
	doc.Method = strings.TrimSpace(doc.Method)
	return doc.Call, nil
}

// Response returns the document that answers a call with a value.
func Response(v Value) []byte { return document("methodResponse", params(v)) }

// A Fault is a call's failure.
type Fault struct {
	Code    int
	Message string
}

func (f *Fault) Error() string { return fmt.Sprintf("%s (fault %d)", f.Message, f.Code) }

// Encode returns the document that answers a call with the fault.
func (f *Fault) Encode() []byte {
	v := Struct(Member{"faultCode", Int(f.Code)}, Member{"faultString", String(f.Message)})
	return document("methodResponse", element("fault", v.String()))
}

// ReadResponse reads the answer to a call. A fault is a *[Fault].
func ReadResponse(r io.Reader) (Value, error) {
	var doc struct {
		XMLName xml.Name `xml:"methodResponse"`
		Result  *Value   `xml:"params>param>value"`
		Fault   *Value   `xml:"fault>value"`
	}
	switch err := decode(r, &doc); {
	case err != nil:
		return Value{}, fmt.Errorf("not an XML-RPC response: %w", err)
	case doc.Fault != nil:
		code, _ := strconv.Atoi(doc.Fault.Member("faultCode").Text) // 0 if it is no number
		return Value{}, &Fault{code, doc.Fault.Member("faultString").Text}
	case doc.Result == nil:
		return Value{}, errors.New("the XML-RPC response holds no value")
	}
	return *doc.Result, nil
}

func params(values ...Value) string {
	var list strings.Builder
	for _, v := range values {
		list.WriteString(element("param", v.String()))
	}
	return element("params", list.String())
}

func document(root, content string) []byte {
	return []byte(xml.Header + element(root, content) + "\n")
}

func decode[T any](r io.Reader, doc *T) error {
	d := xml.NewDecoder(r)
	// Blog software puts a site's name in as HTML.
	d.CharsetReader, d.Entity, d.Strict = charset.NewReaderLabel, xml.HTMLEntity, false
	return d.Decode(doc)
}
