package jsonout

import (
	"reflect"
	"strconv"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/sheaf-feeds/sheaf/feed"
)

// appendEntry writes the fields that nearly every entry has by hand, and leaves
// the rest to encoding/json, which would otherwise take as long as the parsing.
// The Marshal of goccy/go-json is no way out: it takes milliseconds to warm up.
func (p *Printer) appendEntry(dst []byte, e *feed.Entry) []byte {
	if p.indent {
		return appendValue(p, dst, e, "    ")
	}
	p.unusual = *e
	rest, o := &p.unusual, object(append(dst, '{'))
	o = o.take(`"id":`, &rest.ID).take(`"title":`, &rest.Title).take(`"link":`, &rest.Link).take(`"feed":`, &rest.Feed).
		take(`"comments":`, &rest.Comments).take(`"image":`, &rest.Image).take(`"changefreq":`, &rest.ChangeFreq).
		takeTime(`"published":`, &rest.Published).takeTime(`"updated":`, &rest.Updated)
	o = takeList(o, `"authors":`, &rest.Authors, func(o object, a feed.Person) object {
		return o.take(`"name":`, &a.Name).take(`"email":`, &a.Email).take(`"url":`, &a.URL)
	})
	o = takeList(o, `"categories":`, &rest.Categories, func(o object, c feed.Category) object {
		return o.take(`"term":`, &c.Term).take(`"scheme":`, &c.Scheme).take(`"label":`, &c.Label)
	})
	o = takeList(o, `"links":`, &rest.Links, func(o object, l feed.Link) object {
		o = o.take(`"href":`, &l.Href).take(`"rel":`, &l.Rel).take(`"type":`, &l.Type).take(`"title":`, &l.Title).take(`"hreflang":`, &l.Language)
		if l.Length != 0 {
			o = strconv.AppendInt(o.key(`"length":`), l.Length, 10)
		}
		return o
	})
	if rest.Priority != nil {
		o, rest.Priority = strconv.AppendFloat(o.key(`"priority":`), *rest.Priority, 'f', -1, 64), nil
	}
	o = o.take(`"summary":`, &rest.Summary).take(`"content":`, &rest.Content)
	if rest.Modules = (feed.Modules{}); !reflect.ValueOf(rest).Elem().IsZero() {
		o = appendFields(p, o, rest)
	}
	if !reflect.ValueOf(&e.Modules).Elem().IsZero() {
		o = appendFields(p, o, &e.Modules)
	}
	return append(o, '}')
}

// An object is text that ends inside a JSON object. Its methods add a member
// unless the value is empty, and leave the value empty.
type object []byte

func (o object) key(key string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(o, key...)
}

func (o object) take(key string, text *string) object {
	if *text != "" {
		o, _ = jsontext.AppendQuote(o.key(key), *text) // it mends the only fault, invalid UTF-8
		*text = ""
	}
	return o
}

func (o object) takeTime(key string, t *time.Time) object {
	if !t.IsZero() {
		o = append(t.AppendFormat(append(o.key(key), '"'), time.RFC3339Nano), '"')
		*t = time.Time{}
	}
	return o
}

func takeList[T any](o object, key string, list *[]T, fill func(object, T) object) object {
	if len(*list) == 0 {
		return o
	}
	o = append(o.key(key), '[')
	for _, item := range *list {
		o = append(fill(append(o, '{'), item), "},"...)
	}
	o[len(o)-1], *list = ']', nil
	return o
}
