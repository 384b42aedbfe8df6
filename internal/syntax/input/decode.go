package input

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/sheaf-feeds/sheaf/feed"
)

// UTF8 is the WHATWG name of the default character set.
const UTF8 = "utf-8"

var byteOrderMarks = [...]struct{ mark, name string }{
	{"\xff\xfe\x00\x00", "utf-32le"}, {"\x00\x00\xfe\xff", "utf-32be"},
	{"\xff\xfe", "utf-16le"}, {"\xfe\xff", "utf-16be"}, {"\xef\xbb\xbf", UTF8},
}

// readBOM settles the character set at once if something outranks the declaration.
func (d *Doc) readBOM() {
	for _, bom := range byteOrderMarks {
		if d.HasPrefix(bom.mark) {
			d.BOM = bom.name
			d.Advance(len(bom.mark))
			d.origin.index, d.cursor.index = d.pos, d.pos
			break
		}
	}
	switch label := cmp.Or(d.BOM, d.Charset); {
	case label != "":
		d.use(label, false)
	case d.HasPrefix("<\x00"): // XML 1.0, appendix F
		d.use("utf-16le", false)
	case d.HasPrefix("\x00<\x00"):
		d.use("utf-16be", false)
	}
}

// Decode settles the character set of all that is not yet consumed, given the
// label that the document declares or "". Only the first decision counts.
func (d *Doc) Decode(declared string) {
	if d.Encoding == "" {
		d.use(cmp.Or(declared, UTF8), true)
	}
}

func (d *Doc) use(label string, inASCII bool) {
	d.Encoding = UTF8
	if !strings.EqualFold(label, UTF8) {
		switch enc, name := d.lookup(label); {
		case enc == nil || name == "replacement":
			d.Report(feed.UnknownCharset, d.Offset(), "the character set %q is unknown; read as UTF-8", label)
		case inASCII && strings.HasPrefix(name, "utf-16"):
			d.Report(feed.WrongCharset, d.Offset(), "the declaration says %q but is itself not in UTF-16; read as UTF-8", label)
		case d.Strict && (strings.EqualFold(label, "us-ascii") || strings.EqualFold(label, "ascii")):
			d.Encoding = "us-ascii"
			d.reread(func(r io.Reader) io.Reader { return transform.NewReader(r, runes.Map(onlyASCII)) })
			return
		case name != UTF8:
			if d.Strict && strings.EqualFold(label, "iso-8859-1") {
				enc = charmap.ISO8859_1
			}
			d.Encoding = name
			d.reread(func(r io.Reader) io.Reader { return enc.NewDecoder().Reader(r) })
			return
		}
	}
	d.end = d.pos
	d.clean()
}

// lookup adds UTF-32, which WHATWG lacks, and so only a byte order mark can name.
func (d *Doc) lookup(label string) (enc encoding.Encoding, name string) {
	if strings.HasPrefix(d.BOM, "utf-32") {
		return utf32.UTF32(d.BOM == "utf-32le", utf32.IgnoreBOM), d.BOM
	}
	return charset.Lookup(label)
}

func onlyASCII(r rune) rune {
	if r >= utf8.RuneSelf {
		return utf8.RuneError
	}
	return r
}

const replacement = "\uFFFD"

// clean moves newly read bytes into the window.
func (d *Doc) clean() {
	if d.Encoding == "" {
		d.end = len(d.buf)
		return
	}
	fresh := d.buf[d.end:]
	if !d.drained {
		fresh = fresh[:wholeRunes(fresh)]
	}
	if len(fresh) == 0 {
		return
	}
	if d.Encoding == UTF8 && !d.afterCR && isClean(fresh) {
		d.end += len(fresh)
		return
	}
	valid := d.fits(fresh)
	if valid && !d.afterCR && indexControl(fresh) == len(fresh) {
		d.end += len(fresh)
		return
	}
	partial := bytes.Clone(d.buf[d.end+len(fresh):])
	if !valid {
		fresh = bytes.Clone(fresh) // a replacement is longer than the byte it replaces
	}
	d.buf = d.buf[:d.end]
	for {
		n := indexControl(fresh)
		d.appendLine(fresh[:n], valid)
		if n == len(fresh) {
			break
		}
		d.afterCR = fresh[n] == '\r'
		if d.afterCR {
			d.buf = append(d.buf, '\n')
		} else {
			d.hold(feed.ControlCharacter, func() string { return fmt.Sprintf("control character U+%04X removed", fresh[n]) })
		}
		fresh = fresh[n+1:]
	}
	d.end = len(d.buf)
	d.buf = append(d.buf, partial...)
}

// fits reports whether all of text was proper in the character set. A decoder
// marks what was not with the replacement character.
func (d *Doc) fits(text []byte) bool {
	if d.Encoding == UTF8 {
		return utf8.Valid(text)
	}
	return !bytes.Contains(text, []byte(replacement))
}

// appendLine appends text that holds no control character.
func (d *Doc) appendLine(text []byte, valid bool) {
	if len(text) == 0 {
		return
	}
	if d.afterCR && text[0] == '\n' {
		text = text[1:]
	}
	d.afterCR = false
	if valid {
		d.buf = append(d.buf, text...)
		return
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && !d.fits(text[:size]) {
			d.hold(feed.InvalidBytes, func() string {
				return "bytes that are not " + d.Encoding + " replaced: the file was saved in another character set than the one it is read in"
			})
		}
		d.buf = utf8.AppendRune(d.buf, r)
		text = text[size:]
	}
}

// wholeRunes returns the length of b without a last character that is incomplete.
func wholeRunes(b []byte) int {
	for i := len(b) - 1; i >= max(len(b)-utf8.UTFMax+1, 0); i-- {
		if utf8.RuneStart(b[i]) {
			if !utf8.FullRune(b[i:]) {
				return i
			}
			break
		}
	}
	return len(b)
}
