package publish

import "github.com/sheaf-feeds/sheaf/feed"

const (
	catalogueName = "scrutari-data.xml"
	infoName      = "scrutari-info.xml"
	headerName    = "scrutari-header.xml"
)

// catalogue adds ScrutariData, and the two small files that say when it last changed.
func (o *output) catalogue(s *site) error {
	data, err := render(feed.ScrutariData, s.head(), s.described, item.entry)
	if err != nil {
		return err
	}
	file, err := o.add(document{name: catalogueName, data: data, first: s.since})
	if err != nil {
		return err
	}
	head := feed.Head{Updated: file.Modified, Links: []feed.Link{{Rel: feed.RelData, Href: s.base.File(catalogueName)}}}
	for name, format := range map[string]feed.Format{infoName: feed.ScrutariInfo, headerName: feed.ScrutariHeader} {
		data, err := render(format, head, nil, same)
		if err == nil {
			_, err = o.add(document{name: name, data: data, points: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
