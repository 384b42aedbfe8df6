package survey

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

const standardInput = "-"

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

// eachLine is [input.Lines.Each] for a file of the survey.
func (s *Survey) eachLine(ctx context.Context, file, charset string, use func(number int, line []byte) error) (err error) {
	f := os.Stdin
	if file != standardInput {
		if f, err = os.Open(file); err != nil {
			return fmt.Errorf("%s: %w", file, cause(err))
		}
		defer f.Close()
	}
	lines := input.Lines{Charset: charset, MaxMiB: 1, Problem: func(p *feed.Problem) error {
		switch p.Code {
		case feed.UnknownCharset:
			return fmt.Errorf("the character set %q is unknown", charset)
		case feed.Truncated:
			s.Warn(file + ": " + p.Message)
		}
		return nil
	}}
	if err := lines.Each(f, func(number int, line []byte) error { return cmp.Or(use(number, line), s.err, ctx.Err()) }); err != nil {
		return fmt.Errorf("%s: %w", file, cause(err))
	}
	return nil
}
