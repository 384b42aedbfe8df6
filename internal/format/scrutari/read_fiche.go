package scrutari

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

func (p *reader) readFiche(corpus string) record {
	rec := record{Fiche: feed.Fiche{Corpus: corpus, ID: p.Attr(ficheID)}, Base: p.Base()}
	var attrs attributes
	for kind := range p.Children(fiche) {
		switch kind {
		case titre:
			xmlread.First(&rec.Title, p.Literal())
		case soustitre:
			xmlread.First(&rec.Summary, markup.Escape(p.Literal()))
		case href:
			xmlread.First(&rec.Href, p.Literal())
		case lang:
			xmlread.First(&rec.Language, p.Literal())
		case date:
			if rec.Published.IsZero() {
				rec.Published, rec.Date = p.readDate()
			}
		case ficheIcon:
			xmlread.First(&rec.Icon, p.URL())
		case complement:
			rec.Complements = append(rec.Complements, p.Literal())
		case attr:
			p.readAttribute(&attrs)
		case geoloc:
			xmlread.First(&rec.Place, p.readPlace())
		}
	}
	rec.Attributes = attrs.list
	return rec
}

// readDate returns a date, and its spelling to the precision that was given.
func (p *reader) readDate() (time.Time, string) {
	text := p.Literal()
	t := p.ParseDate(text)
	if t.IsZero() {
		return t, ""
	}
	if day := t.Format(time.DateOnly); !strings.HasPrefix(day, text) {
		return t, day
	}
	return t, text
}

func (p *reader) readPlace() *feed.Place {
	latitude, longitude := math.NaN(), math.NaN()
	for kind := range p.Children(geoloc) {
		switch kind {
		case lat:
			latitude = p.readDegrees(90)
		case lon:
			longitude = p.readDegrees(180)
		}
	}
	if math.IsNaN(latitude) || math.IsNaN(longitude) {
		return nil
	}
	return &feed.Place{Latitude: latitude, Longitude: longitude}
}

func (p *reader) readDegrees(limit float64) float64 {
	text := p.Literal()
	degrees, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err == nil && math.Abs(degrees) <= limit {
		return degrees
	}
	if text != "" {
		p.BadValue(text, fmt.Sprintf("a number of degrees from %g to %g", -limit, limit))
	}
	return math.NaN()
}

// attributes merges the values of one name: exporters repeat attr for each.
type attributes struct {
	list   []feed.Attribute
	places map[string]int
}

func (p *reader) readAttribute(a *attributes) {
	name := p.Attr(attrSpace) + ":" + p.Attr(attrKey)
	i, seen := a.places[name]
	if !seen {
		if a.places == nil {
			a.places = map[string]int{}
		}
		i, a.places[name] = len(a.list), len(a.list)
		a.list = append(a.list, feed.Attribute{Name: name})
	}
	a.list[i].Values = p.appendTexts(a.list[i].Values, attr)
}
