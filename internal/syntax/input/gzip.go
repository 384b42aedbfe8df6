package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/sheaf-feeds/sheaf/feed"
)

const gzipStart = "\x1f\x8b"

var errCutShort = errors.New("gzip data cut short")

// An unpacker reads the members of a gzip file. Like gzip(1) it ignores what
// follows the last, such as the line end that a script adds.
type unpacker struct {
	src         *bufio.Reader
	member      gzip.Reader
	inMember    bool
	size, limit int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	for {
		if !u.inMember {
			if start, err := u.src.Peek(len(gzipStart)); string(start) != gzipStart {
				return 0, cmp.Or(err, io.EOF)
			}
			if err := u.member.Reset(u.src); err != nil {
				return 0, fmt.Errorf("unpacking gzip: %w", err)
			}
			u.member.Multistream(false)
		}
		n, err := u.member.Read(p)
		u.size, u.inMember = u.size+int64(n), !errors.Is(err, io.EOF)
		switch {
		case u.size > u.limit:
			return n - int(u.size-u.limit), fmt.Errorf("%w (limit %d)", feed.ErrDecompressed, u.limit)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return n, errCutShort
		case u.inMember:
			return n, err
		case n > 0:
			return n, nil
		}
	}
}
