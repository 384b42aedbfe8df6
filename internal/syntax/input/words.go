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

// plainASCII returns how many of the first bytes, in blocks of 32, are ASCII that
// needs no cleaning.
func plainASCII(b []byte) int {
	rest := b
	for len(rest) >= 32 {
		w, x, y, z := load(rest[0:8]), load(rest[8:16]), load(rest[16:24]), load(rest[24:32])
		if (w|x|y|z|^(allowed(w)&allowed(x)&allowed(y)&allowed(z)))&tops != 0 {
			break
		}
		rest = rest[32:]
	}
	return len(b) - len(rest)
}

// indexControl returns the place of the first byte below space, other than tab
// and line feed, or len(b).
func indexControl(b []byte) int {
	rest := b
	for ; len(rest) >= 16; rest = rest[16:] {
		x, y := load(rest[0:8]), load(rest[8:16])
		if (x|allowed(x&^tops))&(y|allowed(y&^tops))&tops != tops {
			break
		}
	}
	for i, c := range rest {
		if c < ' ' && c != '\n' && c != '\t' {
			return len(b) - len(rest) + i
		}
	}
	return len(b)
}

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// allowed sets the top bit of each of eight bytes of ASCII that is a tab, a line
// feed, or a space or more. Adding 0x80-n sets it exactly in those that are n or more.
func allowed(x uint64) uint64 {
	return (x + (0x80-'\t')*ones) ^ (x + (0x80-'\v')*ones) ^ (x + (0x80-' ')*ones)
}

// isClean reports whether b is UTF-8 with no control character. Most text is long
// runs of ASCII, which one pass settles; the rest is taken in growing strides.
func isClean(b []byte) bool {
	for stride := 32; len(b) > 0; {
		n := plainASCII(b)
		if b = b[n:]; n > 0 {
			stride = 32
		} else {
			stride = min(4*stride, 8<<10)
		}
		end := min(stride, len(b))
		for end < len(b) && !utf8.RuneStart(b[end]) {
			end++
		}
		if indexControl(b[:end]) < end || !utf8.Valid(b[:end]) {
			return false
		}
		b = b[end:]
	}
	return true
}

// countRunes is several times as fast as utf8.RuneCount, which matters because
// many documents are one long line.
func countRunes(b []byte) int {
	n := len(b)
	for ; len(b) >= 8; b = b[8:] {
		if x := load(b); x&tops != 0 {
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
		*(*[16]byte)(to[:]) = [16]byte(from[:]) // in halves, which need no call
		*(*[16]byte)(to[16:]) = [16]byte(from[16:])
		for i := 0; i < near; i += 8 {
			x := load(from[i:]) ^ uint64(stop)*ones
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
