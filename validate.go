package sheaf

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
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
	// The parser counts its problems by code alone; the log tells their kinds apart.
	options.Limits.Repeats = max(options.Limits.Repeats, feed.Limits{}.WithDefaults().Repeats)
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

	refusal, refused := refusalOf(doc.Err())
	if refusal.Code == feed.UnknownFormat { // what was found on the way means nothing
		refusal.Element = c.RootName()
		return &feed.Report{Findings: []feed.Finding{refusal}}, nil
	}
	report.Charset, report.Findings = doc.Encoding, c.Findings()
	if !refused {
		return report, doc.Err()
	}
	refusal.Line, refusal.Column = doc.FailedAt().Line, doc.FailedAt().Column
	report.Findings = append(report.Findings, refusal)
	return report, nil
}

func checkXML(doc *input.Doc, c *check.Checker) feed.Format {
	s, ok := xmlscan.Open(doc)
	defer s.Close()
	if !ok {
		return ""
	}
	c.Start(doc, s)
	checker, format := detectXML(xmlread.New(doc, s))
	if format == "" {
		doc.Fail(unknownRoot(s))
		return ""
	}
	checker.check(c, format)
	c.Finish()
	return format
}

// refusalOf returns the finding for an error that is the document's own fault.
func refusalOf(err error) (f feed.Finding, ok bool) {
	for _, cause := range [...]struct {
		err  error
		code feed.Code
		hint string
	}{
		{feed.ErrEmpty, feed.UnknownFormat, "Look for a failure in the program that writes it."},
		{feed.ErrHTML, feed.UnknownFormat, "Give the address of the feed itself. sheaf validate --site finds a site's feeds."},
		{feed.ErrFullWidth, feed.UnknownFormat, "Replace them all with plain ones."},
		{feed.ErrUnknownFormat, feed.UnknownFormat, ""},
		{feed.ErrJSON, feed.BadJSON, ""},
		{feed.ErrTooDeep, feed.OverLimit, ""},
		{feed.ErrTokenTooLarge, feed.OverLimit, ""},
		{feed.ErrTooManyParts, feed.OverLimit, ""},
		{feed.ErrTooManyFiches, feed.OverLimit, ""},
		{feed.ErrExpansion, feed.OverLimit, ""},
		{feed.ErrDecompressed, feed.OverLimit, ""},
	} {
		if errors.Is(err, cause.err) {
			message := err.Error()
			if strings.HasPrefix(message, "line ") { // a finding has fields for that
				_, message, _ = strings.Cut(message, ": ")
			}
			f = cause.code.Finding(message)
			f.Hint = cmp.Or(cause.hint, f.Hint)
			return f, true
		}
	}
	return f, false
}
