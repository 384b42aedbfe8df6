package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
)

const (
	standardInput = "-"
	maxLine       = 1 << 20
)

// expand returns the files that a pattern names, of which there must be one.
func expand(pattern string) ([]string, error) {
	if _, err := os.Stat(pattern); err == nil || pattern == standardInput {
		return []string{pattern}, nil
	}
	files, err := filepath.Glob(pattern)
	if err == nil && len(files) == 0 {
		err = os.ErrNotExist
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	return files, nil
}

// eachFile calls read for each file that a pattern names.
func eachFile(pattern string, read func(file string) error) error {
	files, err := expand(pattern)
	for i := 0; err == nil && i < len(files); i++ {
		err = read(files[i])
	}
	return err
}

// eachLine gives use each line of a text file, gzipped or not, as UTF-8. A
// line is valid only during the call, and an error from use ends the reading.
func (s *Survey) eachLine(ctx context.Context, file, charset string, use func(number int, line []byte) error) (err error) {
	f := os.Stdin
	if file != standardInput {
		if f, err = os.Open(file); err != nil {
			return fmt.Errorf("%s: %w", file, cause(err))
		}
		defer f.Close()
	}
	var doc *input.Doc
	doc = input.New(f, input.Options{Charset: charset, Limits: feed.Limits{Token: maxLine, Decompressed: math.MaxInt64}}, func(p *feed.Problem) {
		switch p.Code {
		case feed.UnknownCharset:
			doc.Fail(fmt.Errorf("the character set %q is unknown", charset))
		case feed.Truncated:
			s.Warn(file + ": " + p.Message)
		}
	})
	defer doc.Close()
	doc.Start()
	doc.Decode("")
	for number := 1; doc.Need(1); number++ {
		end := doc.Index(0, "\n")
		if end < 0 {
			end = len(doc.Window())
		}
		if end > maxLine || errors.Is(doc.Err(), feed.ErrTokenTooLarge) {
			return fmt.Errorf("%s:%d: the line is longer than %d MiB", file, number, maxLine>>20)
		}
		if err := cmp.Or(use(number, doc.Window()[:end]), s.err, ctx.Err()); err != nil {
			return err
		}
		doc.Advance(end + 1)
	}
	if err := doc.Err(); err != nil {
		return fmt.Errorf("%s: %w", file, cause(err))
	}
	return nil
}
