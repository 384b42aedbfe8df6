package module

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// A Writer writes the modules of a head or of an entry.
//
// Reading fills core fields from Dublin Core, so writing both would say things
// twice. Prepare therefore leaves in DC only what the core fields do not repeat.
// The format may then add what its own core cannot hold, before it calls Write.
type Writer struct {
	DC feed.DublinCore

	w     *xmlwrite.Writer
	rules xmlwrite.Rules
}

// NewWriter returns a Writer onto w, which leaves out what breaks the format's rules.
func NewWriter(w *xmlwrite.Writer, rules xmlwrite.Rules) *Writer { return &Writer{w: w, rules: rules} }

// PrepareHead sets DC for a head.
func (m *Writer) PrepareHead(h *feed.Head) {
	m.DC = feed.DublinCore{}
	if h.DublinCore != nil {
		m.subtract(h.DublinCore, &feed.Entry{
			Title: h.Title, Summary: h.Description, Copyright: h.Copyright, Language: h.Language, Published: h.Published,
			Updated: h.Updated, Authors: h.Authors, Contributors: h.Contributors, Categories: h.Categories,
		})
	}
}

// PrepareEntry sets DC for an entry.
func (m *Writer) PrepareEntry(e *feed.Entry) {
	m.DC = feed.DublinCore{}
	if e.DublinCore != nil {
		m.subtract(e.DublinCore, e)
	}
}

func (m *Writer) subtract(all *feed.DublinCore, core *feed.Entry) {
	dc := &m.DC
	*dc = *all
	clearIf(&dc.Title, markup.Plain(dc.Title) == core.Title)
	clearIf(&dc.Description, dc.Description == core.Summary)
	clearIf(&dc.Rights, markup.Plain(dc.Rights) == core.Copyright)
	clearIf(&dc.Language, dc.Language == core.Language)
	clearIf(&dc.Date, dc.Date.Equal(core.Published) || dc.Date.Equal(core.Updated))
	clearIf(&dc.Issued, dc.Issued.Equal(core.Published))
	clearIf(&dc.Modified, dc.Modified.Equal(core.Updated))
	clearIf(&dc.Creators, namesAll(dc.Creators, core.Authors))
	clearIf(&dc.Contributors, namesAll(dc.Contributors, core.Contributors))
	var subjects []feed.Category
	fillCategories(&subjects, dc.Subjects)
	clearIf(&dc.Subjects, slices.EqualFunc(subjects, core.Categories, func(a, b feed.Category) bool { return a.Term == b.Term }))
}

func clearIf[T any](field *T, repeats bool) {
	if repeats {
		*field = *new(T)
	}
}

func namesAll(texts []string, people []feed.Person) bool {
	var named []feed.Person
	fillPeople(&named, texts...)
	return slices.Equal(named, people)
}

// AddSubjects adds categories to DC.
func (m *Writer) AddSubjects(categories []feed.Category) {
	m.DC.Subjects = slices.Clip(m.DC.Subjects)
	for _, c := range categories {
		m.DC.Subjects = append(m.DC.Subjects, cmp.Or(c.Term, c.Label))
	}
}

// WriteHead writes DC, and h's other modules.
func (m *Writer) WriteHead(h *feed.Head) {
	m.w.Pruned(m.rules, schema.InHead, func() {
		syndication.WriteChildren(m.w, h.Schedule)
		if h.Complete {
			m.w.LeafAsIs(complete, "")
		}
		if h.Archive {
			m.w.LeafAsIs(archive, "")
		}
		m.write(&h.Modules)
	})
}

// WriteEntry writes DC, e's other modules, and its image unless they give it.
func (m *Writer) WriteEntry(e *feed.Entry) {
	if e.ITunes == nil && e.Podcast == nil && e.Media == nil && len(e.Extensions) == 0 {
		m.write(&e.Modules) // Dublin Core's table says all its rules
	} else {
		m.w.Pruned(m.rules, schema.InEntry, func() { m.write(&e.Modules) })
	}
	if e.Image != "" && e.Image != impliedImage(e) {
		mediaThumbnail.Write(m.w, &feed.MediaThumbnail{URL: e.Image})
	}
}

func impliedImage(e *feed.Entry) string {
	implied := feed.Entry{Title: "known", Summary: "known", Modules: feed.Modules{ITunes: e.ITunes, Media: e.Media}}
	CompleteEntry(&implied)
	return implied.Image
}

// GivesAuthors reports whether people are just what itunes:author says.
func GivesAuthors(m *feed.Modules, people []feed.Person) bool {
	return m.ITunes != nil && namesAll([]string{m.ITunes.Author}, people)
}

// GivesImage reports whether h's image is just what itunes:image says.
func GivesImage(h *feed.Head) bool {
	return h.ITunes != nil && h.Image != nil && *h.Image == feed.Image{URL: h.ITunes.Image}
}

func (m *Writer) write(all *feed.Modules) {
	if !isEmpty(&m.DC) {
		dublinCore.WriteChildren(m.w, &m.DC)
	}
	if all.ITunes != nil {
		it := *all.ITunes
		it.Explicit = modernExplicit(it.Explicit)
		iTunes.WriteChildren(m.w, &it)
	}
	podcast.WriteChildren(m.w, all.Podcast)
	if all.Media != nil {
		m.writeMedia(all.Media)
	}
	for i := range all.Extensions {
		m.w.Element(&all.Extensions[i])
	}
}

// writeMedia unwraps the groups of fewer than two files, which Media RSS forbids
// and YouTube writes.
func (m *Writer) writeMedia(all *feed.Media) {
	loose := *all
	loose.Groups = nil
	media.WriteChildren(lowerRoles{m.w}, &loose)
	for i := range all.Groups {
		if group := &all.Groups[i]; len(group.Contents) > 1 {
			mediaGroup.Write(lowerRoles{m.w}, group)
		} else {
			m.w.Change("<media:group>", "written without the wrapper: a group needs two files")
			mediaGroup.WriteChildren(lowerRoles{m.w}, group)
		}
	}
}

// lowerRoles writes the role of a credit in small letters, as Media RSS requires.
type lowerRoles struct{ *xmlwrite.Writer }

func (w lowerRoles) Attr(kind *schema.Attr, value string) {
	if kind.Name == "role" {
		value = strings.ToLower(value)
	}
	w.Writer.Attr(kind, value)
}

// isEmpty spares most entries a walk through the table of Dublin Core.
func isEmpty(dc *feed.DublinCore) bool {
	return len(dc.Title)+len(dc.Creators)+len(dc.Subjects)+len(dc.Description)+len(dc.Contributors)+len(dc.Language)+len(dc.Rights) == 0 &&
		dc.Date.IsZero() && dc.Issued.IsZero() && dc.Modified.IsZero() && !output.SaysMore(dc)
}

// modernExplicit respells the values that Apple no longer takes.
func modernExplicit(value string) string {
	switch strings.ToLower(value) {
	case "yes", "explicit":
		return "true"
	case "no", "clean":
		return "false"
	}
	return value
}

// JoinPerson returns a person as one line, which [SplitPerson] reads.
func JoinPerson(p feed.Person) string {
	switch name := output.Shield(p.Name); {
	case p.Email == "":
		return name
	case name == "":
		return p.Email
	default:
		return p.Email + " (" + name + ")"
	}
}

// AppendPeople appends a line for each person who has a name or an email address.
func AppendPeople(lines []string, people []feed.Person) []string {
	lines = slices.Clip(lines)
	for _, p := range people {
		if line := JoinPerson(p); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// SetDate sets a field of DC unless the date is zero.
func SetDate(field *time.Time, t time.Time) {
	if !t.IsZero() {
		*field = t
	}
}
