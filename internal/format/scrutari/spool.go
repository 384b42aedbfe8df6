package scrutari

import (
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"os"
)

// A spool holds values until the end of a document. Each full batch waits in a
// temporary file, or in memory where none can be written.
type spool[T any] struct {
	batch int

	file    *os.File
	encoder *gob.Encoder
	written int // batches
	rest    []T
}

func (s *spool[T]) add(value T) {
	if s.rest = append(s.rest, value); len(s.rest) == s.batch {
		_ = s.write() // on a failure, rest grows past a batch and so is never written
	}
}

func (s *spool[T]) write() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "sheaf-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // at once where the system allows, so that a crash leaves nothing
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

func (s *spool[T]) close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name()) // it is usually gone already
	}
}
