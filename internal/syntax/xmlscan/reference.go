package xmlscan

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// entities holds what the DOCTYPE declares.
type entities struct {
	declared map[string]entity
	expanded int // the bytes that they have added so far
	nesting  int
}

type entity struct {
	text     []byte
	external bool
}

// maxNesting is how deeply entities may refer to each other.
const maxNesting = 16

// appendDecoded appends raw, which is at offset at, with its references decoded.
func (s *Scanner) appendDecoded(dst, raw []byte, at int64) []byte {
	for i := 0; ; {
		var n int
		dst, n = input.AppendUntil(dst, raw[i:], '&')
		if i += n; i == len(raw) {
			return dst
		}
		// Escaped HTML is dense with these.
		switch ref := raw[i:]; {
		case len(ref) >= 4 && string(ref[:4]) == "&lt;":
			dst, i = append(dst, '<'), i+4
		case len(ref) >= 4 && string(ref[:4]) == "&gt;":
			dst, i = append(dst, '>'), i+4
		case len(ref) >= 6 && string(ref[:6]) == "&quot;":
			dst, i = append(dst, '"'), i+6
		case len(ref) >= 5 && string(ref[:5]) == "&amp;":
			dst, i = append(dst, '&'), i+5
		case len(ref) >= 5 && string(ref[:5]) == "&#34;": // as Go's templates spell a quote
			dst, i = append(dst, '"'), i+5
		default:
			where := at
			if s.nesting == 0 {
				where += int64(i)
			}
			dst, n = s.appendReference(dst, ref, where)
			if i += n; s.doc.Err() != nil {
				return dst
			}
		}
	}
}

// appendReference decodes the reference at the start of ref, and returns its length.
func (s *Scanner) appendReference(dst, ref []byte, at int64) ([]byte, int) {
	if code, n := markup.CharRef(ref); n > 0 {
		return s.appendCharRef(dst, ref, code, n, at)
	}
	end := skipName(ref, 1)
	if end == len(ref) || ref[end] != ';' || !isNameStart(ref[1]) {
		s.doc.Report(feed.BareAmpersand, at, `"&" that starts no reference read as text; write it as &amp;`)
		return append(dst, '&'), 1
	}
	ref = ref[:end+1]
	if string(ref) == "&apos;" {
		return append(dst, '\''), len(ref)
	}
	if e, ok := s.declared[string(ref[1:end])]; ok {
		return s.appendEntity(dst, ref, e, at), len(ref)
	}
	text, ok := markup.Entity(string(ref))
	switch {
	case !ok:
		s.doc.Report(feed.UndeclaredEntity, at, "%s is not a known entity; kept as text", ref)
		return append(dst, ref...), len(ref)
	case !s.doctypeDeclares(text):
		s.doc.Report(feed.UndeclaredEntity, at, "%s belongs to HTML, not XML; read as %q", ref, text)
	}
	return append(dst, text...), len(ref)
}

// doctypeDeclares reports whether the character's HTML entity is declared by
// the DOCTYPE: Netscape's for RSS 0.91 has those of Latin-1.
func (s *Scanner) doctypeDeclares(char string) bool {
	r, _ := utf8.DecodeRuneInString(char)
	return 0xA0 <= r && r <= 0xFF && strings.Contains(s.Doctype, "DTD RSS 0.91")
}

func (s *Scanner) appendCharRef(dst, ref []byte, code rune, n int, at int64) ([]byte, int) {
	if utf16.IsSurrogate(code) {
		low, more := markup.CharRef(ref[n:])
		if pair := utf16.DecodeRune(code, low); pair != utf8.RuneError {
			s.doc.Report(feed.BadCharacterRef, at, "%s is a UTF-16 pair; write it as &#%d;", ref[:n+more], pair)
			return utf8.AppendRune(dst, pair), n + more
		}
	}
	if code < ' ' && class[code]&space == 0 || code == 0xFFFE || code == 0xFFFF || !utf8.ValidRune(code) {
		s.doc.Report(feed.BadCharacterRef, at, "%s is no XML character; removed", ref[:n])
		return dst, n
	}
	if ref[2] == 'X' {
		s.doc.Report(feed.BadCharacterRef, at, "%s needs a small x", ref[:n])
	}
	if !s.doc.Strict {
		code = markup.Intended(code)
	}
	return utf8.AppendRune(dst, code), n
}

func (s *Scanner) appendEntity(dst, ref []byte, e entity, at int64) []byte {
	if e.external {
		s.doc.Report(feed.UndeclaredEntity, at, "%s is an external entity, which is never loaded; removed", ref)
		return dst
	}
	// Counting one more keeps empty entities from being free.
	if s.expanded += len(e.text) + 1; s.expanded > s.doc.Limits.Expansion || s.nesting == maxNesting {
		s.doc.FailLimit(feed.ErrExpansion, s.doc.Limits.Expansion)
		return dst
	}
	s.nesting++
	dst = s.appendDecoded(dst, e.text, at)
	s.nesting--
	return dst
}
