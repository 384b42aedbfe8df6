package survey

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

const summaryLength = 300

// What a page says past these limits is left out.
const (
	maxText  = 2000 // characters of a title or a description
	maxNames = 100  // authors, or keywords
	maxLinks = 1000 // translations, or images, for which it is the extension's limit
)

// unbuilt returns why a file that is named like a page is none, or "".
func unbuilt(p *page.Page) Reason {
	start, _ := io.ReadAll(io.LimitReader(p.Reader(), 256)) // it is in memory
	line, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(string(start), "\r", "\n")), "\n")
	if line = strings.TrimSpace(line); line == "---" || line == "+++" || slices.ContainsFunc(
		[]string{"<?php", "{% extends", "{%- extends", "{{ define ", "{{define ", "google-site-verification:"},
		func(mark string) bool { return strings.HasPrefix(line, mark) }) {
		return Private
	}
	return ""
}

// describe keeps what publishing needs of a page.
func (s *Survey) describe(m *page.Meta) *Content {
	c := &Content{
		Kind:      HTML,
		Title:     page.Excerpt(m.Title, maxText),
		Summary:   withoutEmails(cmp.Or(page.Excerpt(m.Description, maxText), page.Excerpt(strings.TrimPrefix(m.Text, m.Title+"\n"), summaryLength))),
		Language:  languageTag(m.Language),
		Published: m.Published, Modified: m.Modified,
		Authors: bounded(m.Authors), Keywords: bounded(m.Keywords),
		Image: s.webAddress(m.Image), Icon: s.webAddress(m.Icon), SiteName: page.Excerpt(m.SiteName, maxText),
		canonical: m.Canonical,
	}
	switch {
	case m.NoIndex:
		c.objection = NoIndex
	case m.Generator == Generator:
		c.objection = ownFile
	case m.Redirect != "":
		c.objection = Redirect
	}
	hash := xxhash.New()
	add := func(text string) { _, _ = hash.WriteString(text); _, _ = hash.WriteString("\x00") }
	add(m.Title)
	add(m.Description)
	add(m.Text)
	for _, image := range m.Images {
		if image = s.webAddress(image); image != "" && len(c.Images) < maxLinks {
			c.Images = append(c.Images, image)
			name, _, _ := strings.Cut(s.Base.Relative(image), "?") // a query often names the build
			add(name)
		}
	}
	c.Digest = hash.Sum64()
	for _, link := range m.Translations[:min(len(m.Translations), maxLinks)] {
		if link.Href, link.Language = s.webAddress(link.Href), languageTag(link.Language); link.Href != "" && link.Language != "" {
			c.Translations = append(c.Translations, link)
		}
	}
	return c
}

func bounded(names []string) []string {
	names = names[:min(len(names), maxNames)]
	for i, name := range names {
		names[i] = page.Excerpt(name, maxText)
	}
	return names
}

// webAddress returns a page's reference as it may be published, or "".
func (s *Survey) webAddress(ref string) string {
	if ref == "" {
		return ""
	}
	address, _ := s.Base.Resolve(ref)
	if u, err := fetch.ParseURL(address); err != nil || u.User != nil || len(address) > maxAddress {
		return ""
	}
	return address
}

// languageTag returns a language as written if it is one, and else "".
func languageTag(written string) string {
	if _, err := language.Parse(written); err != nil {
		return ""
	}
	return written
}

// withoutEmails returns a text, less the words that are email addresses.
func withoutEmails(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return strings.LastIndexByte(word, '@') > 0
	}), " ")
}
