package scrutari

import (
	"encoding/gob"
	"fmt"
	"io"
	"math"

	"github.com/sheaf-feeds/sheaf/internal/scratch"
)

// batchText is how many bytes of a document make a batch.
const batchText = 1 << 20

// A spool holds values until the end of a document. Each full batch waits in a
// temporary file, or in memory where none can be written.
type spool[T any] struct {
	file    *scratch.File
	encoder *gob.Encoder
	written int   // batches
	began   int64 // the offset at which rest did
	rest    []T
}

// add takes a value that ends at an offset of the document.
func (s *spool[T]) add(value T, offset int64) {
	if s.rest = append(s.rest, value); offset-s.began > batchText {
		if s.began = offset; s.write() != nil {
			s.began = math.MaxInt64 // so that nothing follows half a batch
		}
	}
}

func (s *spool[T]) write() (err error) {
	if s.file == nil {
		if s.file, err = scratch.New(); err != nil {
			return err
		}
		s.encoder = gob.NewEncoder(s.file)
	}
	if err := s.encoder.Encode(s.rest); err != nil {
		return err
	}
	s.written, s.rest = s.written+1, s.rest[:0]
	return nil
}

// each calls do with the values in the order in which they came.
func (s *spool[T]) each(do func(*T)) error {
	decoder := gob.NewDecoder(io.NewSectionReader(s.file, 0, math.MaxInt64))
	for range s.written {
		var batch []T
		if err := decoder.Decode(&batch); err != nil {
			return fmt.Errorf("reading the catalogue back from a temporary file: %w", err)
		}
		for i := range batch {
			do(&batch[i])
		}
	}
	for i := range s.rest {
		do(&s.rest[i])
	}
	return nil
}

func (s *spool[T]) close() { s.file.Close() }
