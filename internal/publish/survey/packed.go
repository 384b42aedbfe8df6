package survey

import (
	"encoding/binary"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

// pack returns a content as the cache holds it.
func (c *Content) pack() string {
	p := packer{out: make([]byte, 0, 512)}
	c.fields(&p)
	return string(p.out)
}

// unpack returns a packed content, whose texts are parts of the string.
func unpack(packed string) *Content {
	c := new(Content)
	c.fields(&packer{in: packed})
	return c
}

func (c *Content) fields(p *packer) {
	packNumber(p, &c.Kind)
	packNumber(p, &c.Digest)
	packNumber(p, &c.Track)
	packNumber(p, &c.Size)
	for _, text := range [...]*string{&c.Title, &c.Summary, &c.Language, &c.Image, &c.SiteName, &c.Icon, &c.MediaType, &c.canonical, (*string)(&c.objection)} {
		p.text(text)
	}
	p.time(&c.Published)
	p.time(&c.Modified)
	for _, texts := range [...]*[]string{&c.Authors, &c.Keywords, &c.Images} {
		packList(p, texts, p.text)
	}
	packList(p, &c.Translations, func(l *feed.Link) {
		p.text(&l.Href)
		p.text(&l.Rel)
		p.text(&l.Language)
	})
}

// A packer appends the values that it is shown to out or, if that is nil, sets
// them from in. So one list of fields serves both ways.
type packer struct {
	out []byte
	in  string
}

func packNumber[N ~uint8 | int | int64 | uint64](p *packer, n *N) {
	if p.out != nil {
		p.out = binary.AppendUvarint(p.out, uint64(*n))
		return
	}
	value, length := binary.Uvarint([]byte(p.in[:min(len(p.in), binary.MaxVarintLen64)]))
	*n, p.in = N(value), p.in[length:]
}

func (p *packer) text(s *string) {
	length := len(*s)
	if packNumber(p, &length); p.out != nil {
		p.out = append(p.out, *s...)
	} else {
		*s, p.in = p.in[:length], p.in[length:]
	}
}

func (p *packer) time(t *time.Time) {
	seconds := t.Unix()
	packNumber(p, &seconds)
	*t = time.Unix(seconds, 0).UTC()
}

func packList[T any](p *packer, list *[]T, element func(*T)) {
	length := len(*list)
	if packNumber(p, &length); length > len(*list) {
		*list = make([]T, length)
	}
	for i := range *list {
		element(&(*list)[i])
	}
}
