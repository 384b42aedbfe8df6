// Package scrutari is ScrutariData, in which a site describes all its
// documents, and the two small files that point at it: header and info.
package scrutari

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

func leaf(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
	return schema.Leaf(ns.None, name, t, attrs...)
}

func parent(name string, attrs []*schema.Attr, children ...schema.Child) *schema.Element {
	return &schema.Element{Name: name, Attrs: attrs, Children: children}
}

func labelled(name string, attrs ...*schema.Attr) *schema.Element {
	return parent(name, attrs, lib.Many())
}

func identifier(name string) *schema.Attr {
	return &schema.Attr{Name: name, Type: schema.Text, Required: true}
}

var (
	plain     = schema.Is(schema.Plain)
	reference = schema.Is(schema.Relative | schema.Unicode)
)

// The data file. Exporters repeat a labelled element for each language.
var (
	base = parent("base", nil, baseMetadata.Once(), corpus.AtLeastOnce(), thesaurus.Many(), indexationGroup.Many())
	lib  = leaf("lib", schema.Text, xmlread.Lang).Where(plain)

	baseMetadata = parent("base-metadata", nil, authority.Optional(), authorityUUID.Optional(), baseName.Once(),
		baseIcon.Optional(), shortTitle.AtLeastOnce(), longTitle.Many(), langsUI.Optional(), attr.Many())
	authority     = leaf("authority", schema.Text)
	authorityUUID = leaf("authority-uuid", schema.Text) // the old spelling of authority
	baseName      = leaf("base-name", schema.Text)
	baseIcon      = leaf("base-icon", schema.URL).Where(reference)
	shortTitle    = labelled("intitule-short")
	longTitle     = labelled("intitule-long")
	langsUI       = parent("langs-ui", nil, lang.Many())

	corpus         = parent("corpus", []*schema.Attr{corpusName}, fiche.Many(), corpusMetadata.Optional())
	corpusName     = identifier("corpus-name")
	corpusMetadata = parent("corpus-metadata", nil,
		corpusTitle.Many(), ficheTitle.Many(), corpusIcon.Optional(), hrefParent.Optional(), complementTitle.Many())
	corpusTitle     = labelled("intitule-corpus")
	ficheTitle      = labelled("intitule-fiche")
	corpusIcon      = leaf("corpus-icon", schema.URL).Where(reference)
	hrefParent      = leaf("href-parent", schema.URL).Where(reference)
	complementTitle = labelled("complement-metadata")

	fiche = parent("fiche", []*schema.Attr{ficheID}, titre.Optional(), soustitre.Optional(), href.Optional(), lang.Optional(),
		date.Optional(), ficheIcon.Optional(), complement.Many(), attr.Many(), geoloc.Optional())
	ficheID    = identifier("fiche-id")
	titre      = leaf("titre", schema.Text).Where(plain)
	soustitre  = leaf("soustitre", schema.Text).Where(plain)
	href       = leaf("href", schema.URL).Where(reference)
	lang       = leaf("lang", schema.Language)
	date       = leaf("date", schema.W3CDate)
	ficheIcon  = leaf("fiche-icon", schema.URL).Where(reference)
	complement = leaf("complement", schema.Text).Where(plain)

	attr      = parent("attr", []*schema.Attr{attrSpace, attrKey}, val.Many())
	attrSpace = identifier("ns")
	attrKey   = identifier("key")
	val       = leaf("val", schema.Text).Where(plain)

	geoloc = parent("geoloc", nil, lat.Once(), lon.Once())
	lat    = leaf("lat", schema.Decimal).Where(schema.Facets{Max: 90, Traits: schema.Signed})
	lon    = leaf("lon", schema.Decimal).Where(schema.Facets{Max: 180, Traits: schema.Signed})

	thesaurus         = parent("thesaurus", []*schema.Attr{thesaurusName}, motcle.Many(), thesaurusMetadata.Optional())
	thesaurusName     = identifier("thesaurus-name")
	thesaurusMetadata = parent("thesaurus-metadata", nil, thesaurusTitle.Many())
	thesaurusTitle    = labelled("intitule-thesaurus")
	motcle            = labelled("motcle", motcleID)
	motcleID          = identifier("motcle-id")

	indexationGroup = parent("indexation-group", []*schema.Attr{corpusPath, thesaurusPath}, indexation.Many())
	corpusPath      = identifier("corpus-path")
	thesaurusPath   = identifier("thesaurus-path")
	indexation      = leaf("indexation", schema.Empty, ficheID, motcleID, poids)
	poids           = &schema.Attr{Name: "poids", Type: schema.Integer, Facets: schema.Between(1, 0)}
)

// The attributes of a fiche that have a field in an entry.
const (
	authorsAttr   = "sct:authors"
	thumbnailAttr = "sct:thumbnail"
)

// The small files.
var (
	header = parent("header", nil, date.Once(), path.Once())
	path   = leaf("path", schema.URL).Where(reference)

	info     = parent("info", nil, date.Optional(), dataURL.AtLeastOnce(), fragment.Many())
	dataURL  = leaf("scrutaridata-url", schema.URL).Where(reference)
	fragment = leaf("xml-fragment", schema.Text)

	anyHeader = info.With(path.Many())
)
