package publish

import "github.com/sheaf-feeds/sheaf/feed"

const (
	catalogueName = "scrutari-data.xml"
	infoName      = "scrutari-info.xml"
	headerName    = "scrutari-header.xml"
)

// catalogue adds ScrutariData, and the two small files that say when it last changed.
func (o *output) catalogue(s *site) error {
	file, err := o.add(document{
		name: catalogueName, first: s.since,
		write:  render(feed.ScrutariData, s.head(), s.described, item.entry),
		recipe: s.recipe(catalogueName, s.head(), s.described),
	})
	if err != nil {
		return err
	}
	head := feed.Head{Updated: file.Modified, Links: []feed.Link{{Rel: feed.RelData, Href: s.base.File(catalogueName)}}}
	for name, format := range map[string]feed.Format{infoName: feed.ScrutariInfo, headerName: feed.ScrutariHeader} {
		if _, err := o.add(document{name: name, write: render(format, head, nil, same), stage: pointers}); err != nil {
			return err
		}
	}
	return nil
}
