package input

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// The loops that run over every byte of a document take eight at a time.

// Each byte of ones is 1, so that a multiple of it acts on eight bytes at once.
const (
	ones = 0x0101010101010101
	tops = 0x80 * ones
)

// indexControl returns the place of the first byte below space, other than tab
// and line feed, or len(b).
func indexControl(b []byte) int {
	rest := b
	for len(rest) >= 32 {
		if (controls(rest[0:8])|controls(rest[8:16])|controls(rest[16:24])|controls(rest[24:32]))&tops != 0 {
			break
		}
		rest = rest[32:]
	}
	for i, c := range rest {
		if c < ' ' && c != '\n' && c != '\t' {
			return len(b) - len(rest) + i
		}
	}
	return len(b)
}

// controls sets the top bit of each of eight bytes that indexControl looks for.
// Adding 0x80-n to seven bits sets the top bit exactly when they are n or more.
func controls(b []byte) uint64 {
	x := binary.LittleEndian.Uint64(b)
	low := x &^ tops
	tabOrLF := (low + (0x80-'\t')*ones) &^ (low + (0x80-'\v')*ones)
	return ^(x | (low + (0x80-' ')*ones) | tabOrLF)
}

// countRunes is several times as fast as utf8.RuneCount, which matters because
// many documents are one long line.
func countRunes(b []byte) int {
	n := len(b)
	for ; len(b) >= 8; b = b[8:] {
		if x := binary.LittleEndian.Uint64(b); x&tops != 0 {
			n -= bits.OnesCount64(x &^ (x << 1) & tops)
		}
	}
	for _, c := range b {
		if !utf8.RuneStart(c) {
			n--
		}
	}
	return n
}

// AppendUntil appends src up to its first stop, and returns how many bytes that
// was. Escapes often come a few bytes apart, too close for the calls to
// IndexByte and copy to pay, so it looks at the first bytes itself.
func AppendUntil(dst, src []byte, stop byte) ([]byte, int) {
	const near = 32
	if start := len(dst); len(src) >= near && cap(dst)-start >= near {
		from, to := (*[near]byte)(src), (*[near]byte)(dst[start:cap(dst)])
		*to = *from
		for i := 0; i < near; i += 8 {
			x := binary.LittleEndian.Uint64(from[i:]) ^ uint64(stop)*ones
			if zeros := (x - ones) &^ x & tops; zeros != 0 {
				n := i + bits.TrailingZeros64(zeros)/8
				return dst[:start+n], n
			}
		}
	}
	n := bytes.IndexByte(src, stop)
	if n < 0 {
		n = len(src)
	}
	return append(dst, src[:n]...), n
}
