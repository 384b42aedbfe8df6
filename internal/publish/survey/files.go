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
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/publish/cache"
)

// Hash finds only what the [Survey.Fingerprint] needs of the files, at a
// fraction of the cost of [Survey.Read].
func (s *Survey) Hash(ctx context.Context) error {
	return s.eachFileOf(ctx, "files checked", (*fileReader).hash)
}

// Read describes the files.
func (s *Survey) Read(ctx context.Context) error {
	return s.eachFileOf(ctx, "files read", (*fileReader).read)
}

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

// eachFileOf does one thing, on all cores, to each page that has a file.
func (s *Survey) eachFileOf(ctx context.Context, unit string, do func(*fileReader, *Page) error) error {
	const batch = 64
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			r := &fileReader{Survey: s, began: time.Now()}
			for {
				from := int(next.Add(batch)) - batch
				if from >= len(s.pages) || ctx.Err() != nil {
					return ctx.Err()
				}
				done := 0
				for _, p := range s.pages[from:min(from+batch, len(s.pages))] {
					if p.file == "" || p.omitted != "" {
						continue
					}
					if err := s.tolerate(do(r, p)); err != nil {
						return err
					}
					done++
				}
				s.Progress(unit, done)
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

// A fileReader is one goroutine's share of the reading. It opens only the files
// that the cache does not know.
type fileReader struct {
	*Survey
	began time.Time
	// buf holds the start of the file of the page loaded, and size is its whole length.
	loaded *Page
	buf    bytes.Buffer
	size   int64
}

func (r *fileReader) hash(p *Page) error {
	stamp, stamped := cache.Stamp(p.file, r.began)
	if !stamped {
		return r.load(p)
	}
	known := false
	if p.sum, known = r.Cache.Sums.GetSum(stamp); known {
		return nil
	}
	err := r.load(p)
	if err == nil {
		r.Cache.Sums.PutSum(stamp, p.sum)
	}
	return err
}

func (r *fileReader) load(p *Page) error {
	// Told that the file does not block, Go spares four system calls.
	file, err := os.OpenFile(p.file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	r.loaded = p
	p.sum, r.size, err = hashAll(file, &r.buf)
	return err
}

func (r *fileReader) read(p *Page) error {
	if p.sum == 0 {
		if err := r.hash(p); err != nil {
			return err
		}
	}
	packed, known := r.Cache.Contents.Get(p.source())
	if !known {
		if r.loaded != p {
			if err := r.load(p); err != nil {
				return err
			}
		}
		packed = r.content(p).pack()
		r.Cache.Contents.Put(p.source(), packed)
	}
	p.Content = unpack(packed) // so its texts hold on to nothing else of the page
	p.Content.Source = p.source()
	return nil
}

// content describes the page that is loaded.
func (r *fileReader) content(p *Page) *Content {
	switch kind, mediaType := kindOf(p.file); kind {
	case HTML:
		markup := page.New(r.buf.Bytes(), p.URL, "")
		c := r.describe(markup.Scan())
		c.objection = cmp.Or(unbuilt(markup), c.objection)
		return c
	case Audio:
		c := &Content{Kind: Audio, Digest: p.sum, MediaType: mediaType, Size: r.size}
		describeAudio(p.file, c)
		return c
	default:
		return &Content{Kind: kind, Digest: p.sum}
	}
}

// source hashes all that a page's content is made from.
func (p *Page) source() uint64 {
	var hash xxhash.Digest
	hash.ResetWithSeed(p.sum)
	_, _ = hash.WriteString(p.URL) // it never fails
	_, _ = hash.WriteString(p.file)
	return hash.Sum64()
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
