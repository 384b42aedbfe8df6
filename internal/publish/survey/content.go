package survey

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

const (
	summaryLength = 300
	// maxImages is the image extension's limit for one address.
	maxImages = 1000
)

// Hash reads the files only for the [Survey.Fingerprint], at a fraction of the
// cost of [Survey.Read].
func (s *Survey) Hash(ctx context.Context) error { return s.readFiles(ctx, false) }

// Read reads and describes the files.
func (s *Survey) Read(ctx context.Context) error { return s.readFiles(ctx, true) }

// Fingerprint hashes all that the inputs gave, once the files are hashed or
// read. While it stays the same, so do the pages.
func (s *Survey) Fingerprint() uint64 {
	hash := xxhash.New()
	line := fmt.Appendln(nil, s.Base, s.Filters, s.Patterns, s.CleanURLs, s.Verbatim, s.Cover, string(s.robotsText))
	for _, p := range s.pages {
		if p.omitted == ownFile {
			continue
		}
		line = append(append(line, p.URL...), p.omitted...)
		line = binary.LittleEndian.AppendUint64(line, p.sum)
		if s.Verbatim {
			line = binary.AppendVarint(line, int64(p.sightings))
		}
		line = binary.AppendVarint(line, p.LastMod.Unix())
		line = append(binary.AppendVarint(line, p.Inherited.Unix()), p.ChangeFreq...)
		if p.Priority != nil {
			line = fmt.Append(line, *p.Priority)
		}
		if p.News != nil {
			line = fmt.Append(line, *p.News)
		}
		_, _ = hash.Write(line) // it never fails
		line = line[:0]
	}
	return hash.Sum64()
}

// readFiles hashes each page's file on all cores and, if asked, describes it.
func (s *Survey) readFiles(ctx context.Context, describe bool) error {
	const batch = 64
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			var buf bytes.Buffer
			for {
				from := int(next.Add(batch)) - batch
				if from >= len(s.pages) || ctx.Err() != nil {
					return ctx.Err()
				}
				read := 0
				for _, p := range s.pages[from:min(from+batch, len(s.pages))] {
					if p.file == "" || p.omitted != "" {
						continue
					}
					if err := s.tolerate(s.readFile(p, &buf, describe)); err != nil {
						return err
					}
					read++
				}
				s.Progress("files read", read)
			}
		})
	}
	return group.Wait()
}

// tolerate makes a warning of a file or a folder that is closed to this user,
// in a verbatim survey, which lists it whatever it holds.
func (s *Survey) tolerate(err error) error {
	if s.Verbatim && errors.Is(err, fs.ErrPermission) {
		s.Warn(err.Error())
		return nil
	}
	return err
}

func (s *Survey) readFile(p *Page, buf *bytes.Buffer, describe bool) error {
	// Told that the file does not block, Go spares four system calls.
	file, err := os.OpenFile(p.file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	sum, size, err := hashAll(file, buf)
	if p.sum = sum; err != nil || !describe {
		return err
	}
	switch kind, mediaType := kindOf(p.file); kind {
	case HTML:
		p.Content = s.describe(page.New(buf.Bytes(), p.URL, "").Scan())
		p.Content.objection = cmp.Or(unbuilt(buf.Bytes()), p.Content.objection)
	case Audio:
		p.Content = describeAudio(file, sum, feed.Enclosure{URL: p.URL, Type: mediaType, Length: size})
	default:
		p.Content = &Content{Kind: kind, Digest: sum}
	}
	return nil
}

// hashAll hashes all of r, and leaves in buf as much as a page may hold.
func hashAll(r io.Reader, buf *bytes.Buffer) (sum uint64, size int64, err error) {
	buf.Reset()
	if size, err = buf.ReadFrom(io.LimitReader(r, page.MaxBytes)); err != nil || size < page.MaxBytes {
		return xxhash.Sum64(buf.Bytes()), size, err
	}
	hash := xxhash.New()
	size, err = io.Copy(hash, io.MultiReader(bytes.NewReader(buf.Bytes()), r))
	return hash.Sum64(), size, err
}

// unbuilt returns why a file that is named like a page is none, or "".
func unbuilt(text []byte) Reason {
	for _, start := range [...]string{"---\n", "---\r\n", "+++\n", "+++\r\n", "<?php", "{% extends", "google-site-verification:"} {
		if bytes.HasPrefix(text, []byte(start)) {
			return Private
		}
	}
	return ""
}

// describe keeps what publishing needs of a page.
func (s *Survey) describe(m *page.Meta) *Content {
	c := &Content{
		Kind:      HTML,
		Title:     m.Title,
		Summary:   withoutEmails(cmp.Or(m.Description, page.Excerpt(strings.TrimPrefix(m.Text, m.Title+"\n"), summaryLength))),
		Language:  languageTag(m.Language),
		Published: m.Published, Modified: m.Modified,
		Authors: m.Authors, Keywords: m.Keywords,
		Image: s.webAddress(m.Image), Icon: s.webAddress(m.Icon), SiteName: m.SiteName,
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
		if image = s.webAddress(image); image != "" && len(c.Images) < maxImages {
			c.Images = append(c.Images, image)
			name, _, _ := strings.Cut(s.Base.Relative(image), "?") // a query often names the build
			add(name)
		}
	}
	c.Digest = hash.Sum64()
	for _, link := range m.Translations {
		if link.Href, link.Language = s.webAddress(link.Href), languageTag(link.Language); link.Href != "" && link.Language != "" {
			c.Translations = append(c.Translations, link)
		}
	}
	return c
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

// withoutEmails returns a copy of a text, less the words that are email addresses.
func withoutEmails(text string) string {
	if !strings.Contains(text, "@") {
		return strings.Clone(text) // or an excerpt would keep the page's whole text in memory
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return strings.LastIndexByte(word, '@') > 0
	}), " ")
}
