package sheaf

import (
	"errors"
	"fmt"
	"io"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/check"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/xmlscan"
)

// Validate holds a document of any format, gzipped or not, to the rules of its
// own version. Whatever [Events] would repair is an error, and so is a document
// that it would refuse.
//
// With [WithBase], a feed's link to itself and a sitemap's addresses are held to
// that address too. [feed.Limits.Repeats] bounds how many findings of one kind
// are listed.
//
// The error is that of reading r, or of unpacking it. The Report is never nil,
// and then has what was found before.
func Validate(r io.Reader, opts ...Option) (*feed.Report, error) {
	options := collect(opts)
	options.Strict = true
	c := check.New(check.NewLog(options.Limits.WithDefaults().Repeats))
	doc := input.New(r, options, c.Problem)
	defer doc.Close()

	report := new(feed.Report)
	switch syntaxOf(doc) {
	case jsonSyntax:
		report.Format = jsonfeed.Check(doc, c.Log)
	case textSyntax:
		report.Format = feed.SitemapText
		sitemap.CheckText(doc, c.Log)
	case xmlSyntax:
		report.Format = checkXML(doc, c)
	}
	doc.Finish()
	c.Flush()

	err := doc.Err()
	switch code := codeOf(err); {
	case code == feed.UnknownFormat: // what was found on the way means nothing
		report.Format, report.Findings = "", []feed.Finding{code.Finding(err.Error())}
		report.Findings[0].Element = c.RootName()
		return report, nil
	case code != "":
		c.Add(check.Spot{Position: doc.FailedAt()}, code, "%v", err)
		err = nil
	}
	report.Charset, report.Findings = doc.Encoding, c.Findings()
	return report, err
}

func checkXML(doc *input.Doc, c *check.Checker) feed.Format {
	s, ok := xmlscan.Open(doc)
	defer s.Close()
	if !ok {
		return ""
	}
	r := xmlread.New(doc, s)
	c.Start(doc, s)
	for _, f := range xmlFormats {
		if format := f.detect(r); format != "" {
			f.check(c, format)
			c.Finish()
			return format
		}
	}
	r.Refuse(fmt.Sprintf("its root element is <%s>", s.Name.Written))
	return ""
}

// codeOf returns the code for an error that is the document's own fault, or "".
func codeOf(err error) feed.Code {
	for _, cause := range [...]struct {
		err  error
		code feed.Code
	}{
		{feed.ErrEmpty, feed.UnknownFormat}, {feed.ErrHTML, feed.UnknownFormat}, {feed.ErrUnknownFormat, feed.UnknownFormat},
		{feed.ErrFullWidth, feed.BadMarkup}, {feed.ErrJSON, feed.BadJSON},
		{feed.ErrTooDeep, feed.OverLimit}, {feed.ErrTokenTooLarge, feed.OverLimit},
		{feed.ErrExpansion, feed.OverLimit}, {feed.ErrDecompressed, feed.OverLimit},
	} {
		if errors.Is(err, cause.err) {
			return cause.code
		}
	}
	return ""
}
