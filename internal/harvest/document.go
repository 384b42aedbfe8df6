package harvest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/internal/scratch"
)

// inMemory is how much of a body is kept in memory; a longer one goes to a temporary file.
const inMemory = 512 << 10

// A document is a body that has been received. It is held rather than parsed
// as it comes, so that a known one is never parsed, a slow host holds no
// processor, and a long one can be read twice.
type document struct {
	base, charset string
	hash          int64
	// cut is why the body ended early, if it did.
	cut error

	buffers *sync.Pool
	buffer  *bytes.Buffer
	file    *scratch.File
	size    int64
}

// receive reads a body to its end. The caller closes the document.
func (h *Harvester) receive(body io.Reader, base, charset string) (*document, error) {
	d := &document{base: base, charset: charset, buffers: &h.buffers}
	if d.buffer, _ = h.buffers.Get().(*bytes.Buffer); d.buffer == nil {
		d.buffer = new(bytes.Buffer)
	}
	hash := xxhash.New()
	body = io.TeeReader(body, hash)
	d.size, d.cut = io.CopyN(d.buffer, body, inMemory)
	if d.cut == nil {
		if err := d.spill(body); err != nil {
			d.close()
			return nil, fmt.Errorf("the server could not keep the document in a temporary file: %w", err)
		}
	}
	if errors.Is(d.cut, io.EOF) {
		d.cut = nil
	}
	d.hash = int64(hash.Sum64())
	return d, nil
}

// spill moves the body to a file, a buffer at a time.
func (d *document) spill(rest io.Reader) (err error) {
	if d.file, err = scratch.New(); err != nil {
		return err
	}
	for {
		if _, err := d.buffer.WriteTo(d.file); err != nil || d.cut != nil {
			return err
		}
		var n int64
		n, d.cut = io.CopyN(d.buffer, rest, inMemory)
		d.size += n
	}
}

func (d *document) close() {
	d.buffer.Reset()
	d.buffers.Put(d.buffer)
	d.file.Close()
}

func (d *document) reader() *io.SectionReader {
	if d.file != nil {
		return io.NewSectionReader(d.file, 0, d.size)
	}
	return inMemoryBody(d.buffer.Bytes())
}

// events is the document's stream. A gzip file may unpack to so many bytes.
func (d *document) events(unpacked int64) events {
	return parse(d.reader(), d.base, d.charset, unpacked)
}
