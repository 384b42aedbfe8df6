package input

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/sheaf-feeds/sheaf/feed"
)

// Lines is how to read a text file that holds a record on each line.
type Lines struct {
	// Charset is the character set, if it is not UTF-8 and no byte order mark names it.
	Charset string
	// MaxMiB bounds one line. The file may be of any length.
	MaxMiB int
	// Problem hears of what was repaired. An error from it ends the reading.
	Problem func(*feed.Problem) error
}

// Each gives use each line of r, gzipped or not, as UTF-8. A line is valid only
// during the call, and an error from use ends the reading.
func (l Lines) Each(r io.Reader, use func(number int, line []byte) error) error {
	var d *Doc
	d = New(r, Options{Charset: l.Charset, Limits: feed.Limits{Token: l.MaxMiB << 20, Decompressed: math.MaxInt64}}, func(p *feed.Problem) {
		if err := l.Problem(p); err != nil {
			d.Fail(err)
		}
	})
	defer d.Close()
	d.Start()
	d.Decode("")
	for number := 1; d.Need(1); number++ {
		end := d.Index(0, "\n")
		if end < 0 {
			end = len(d.Window())
		}
		if end > d.Limits.Token || errors.Is(d.Err(), feed.ErrTokenTooLarge) {
			return fmt.Errorf("line %d is longer than %d MiB", number, l.MaxMiB)
		}
		if d.flushBefore(d.Offset() + int64(end) + 1); d.Err() != nil {
			break
		}
		if err := use(number, d.Window()[:end]); err != nil {
			return err
		}
		d.Advance(end + 1)
	}
	d.Finish()
	return d.Err()
}
