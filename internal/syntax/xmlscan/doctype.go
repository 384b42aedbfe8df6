package xmlscan

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
)

// readDoctype notes the public identifier and the entities of a DOCTYPE.
func (s *Scanner) readDoctype() {
	at := s.doc.Offset()
	switch {
	case s.rooted():
		s.doc.Report(feed.MisplacedDeclaration, at, "the DOCTYPE belongs before the root element")
	case s.hasDoctype:
		s.doc.Report(feed.MisplacedDeclaration, at, "a document may have only one DOCTYPE")
	}
	s.hasDoctype = true
	s.doc.Decode("")
	text := s.readMarkupDeclaration(true)
	if w := firstWords(text); w[1] == "PUBLIC" {
		s.Doctype = unquote(w[2])
	}
	if strings.HasSuffix(text, "[") {
		s.readSubset()
	}
}

// readSubset reads the declarations between a DOCTYPE's brackets, and its end.
func (s *Scanner) readSubset() {
	for {
		switch c, ok := s.doc.SkipSpace(); {
		case !ok:
			return
		case s.doc.HasPrefix("<!--"), s.doc.HasPrefix("<?"):
			s.readSpecial()
		case c == '<' && !s.doc.HasPrefix("<!"):
			s.doc.Report(feed.BadMarkup, s.doc.Offset(), `the DOCTYPE lacks its "]>"`)
			return
		case c == '<':
			if text := s.readMarkupDeclaration(false); strings.HasPrefix(text, "<!ENTITY") {
				s.declare(firstWords(text))
			}
		case c == ']':
			s.readMarkupDeclaration(true)
			return
		default:
			s.skipParameterReference()
		}
	}
}

// skipParameterReference passes "%name;", which is never expanded, or else one word.
func (s *Scanner) skipParameterReference() {
	n := 1
	for s.doc.Need(n+1) && class[s.doc.Window()[n]]&nameByte != 0 {
		n++
	}
	if n > 1 && s.doc.HasPrefix("%") && s.doc.HasAt(n, ";") {
		n++
	} else {
		s.doc.Report(feed.BadMarkup, s.doc.Offset(), "text in the DOCTYPE that is no declaration ignored")
	}
	s.doc.Advance(n)
}

// readMarkupDeclaration consumes and returns a declaration, or the start or the
// end of the DOCTYPE itself. Those hold no "<", so there one shows that a quote
// or the ">" is missing.
func (s *Scanner) readMarkupDeclaration(ofDoctype bool) string {
	var quote byte
	for n := 1; s.doc.Need(n + 1); n++ {
		switch c := s.doc.Window()[n]; {
		case c == '<' && ofDoctype:
			text := string(s.doc.Window()[:n])
			s.doc.Advance(n)
			s.doc.Report(feed.BadMarkup, s.doc.Offset(), `the DOCTYPE lacks a closing quote or its ">"`)
			return text
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"', c == '\'':
			quote = c
		case c == '>', c == '[' && ofDoctype:
			text := string(s.doc.Window()[:n+1])
			if s.doc.Strict && !isProperDeclaration(text) {
				s.doc.Report(feed.BadMarkup, s.doc.Offset(), "%.80q breaks the syntax of a DOCTYPE", text)
			}
			s.doc.Advance(n + 1)
			return text
		}
	}
	s.doc.Drain()
	return ""
}

// firstWords returns the words after a declaration's keyword. A literal is one
// word, with its quotes.
func firstWords(text string) (words [3]string) {
	const gap = " \n\t"
	text = text[max(strings.IndexAny(text, gap), 0):]
	for i := range words {
		text = strings.TrimLeft(text, gap)
		n := strings.IndexAny(text, gap+`"'[>`)
		if n == 0 {
			n = strings.IndexByte(text[1:], text[0]) + len(`""`)
		}
		if n < 0 {
			n = len(text)
		}
		words[i], text = text[:n], text[n:]
	}
	return words
}

func unquote(literal string) string {
	if len(literal) >= 2 && (literal[0] == '"' || literal[0] == '\'') {
		return literal[1 : len(literal)-1]
	}
	return literal
}

// declare notes a general entity. The first declaration of a name counts.
func (s *Scanner) declare(words [3]string) {
	name, value := words[0], words[1]
	if name == "%" {
		return
	}
	if s.expanded += len(name) + len(value); s.expanded > s.doc.Limits.Expansion {
		s.doc.FailLimit(feed.ErrExpansion, s.doc.Limits.Expansion)
	}
	if s.declared == nil {
		s.declared = map[string]entity{}
	}
	if _, ok := s.declared[name]; !ok {
		// XML decodes "&#38;" when it reads the declaration, and again on each use.
		text := strings.ReplaceAll(unquote(value), "&#38;", "&")
		s.declared[name] = entity{text: []byte(text), external: value == "SYSTEM" || value == "PUBLIC"}
	}
}

// grammar has the productions of XML 1.0 for a DOCTYPE's start and end and for
// the declarations in it (28, 45, 52, 70 and 82), and for an innermost group of a
// content model (49 and 50).
var grammar = sync.OnceValues(func() (declaration, group *regexp.Regexp) {
	const (
		token     = `[-.\w:[:^ascii:]]+`
		name      = `[A-Za-z_:[:^ascii:]][-.\w:[:^ascii:]]*`
		reference = `&(#\d+|#x[[:xdigit:]]+|` + name + `);`
		public    = `PUBLIC\s+("[-'()+,./:=?;!*#@$%\w \n]*"|'[-()+,./:=?;!*#@$%\w \n]*')`
		external  = `(SYSTEM|` + public + `)\s+("[^"]*"|'[^']*')`
		value     = `("([^%&"]|` + reference + `)*"|'([^%&']|` + reference + `)*')`
		attrValue = `("([^<&"]|` + reference + `)*"|'([^<&']|` + reference + `)*')`
		attrType  = `(CDATA|ID|IDREFS?|ENTITY|ENTITIES|NMTOKENS?|(NOTATION\s+)?\(\s*` + token + `(\s*\|\s*` + token + `)*\s*\))`
		mixed     = `\(\s*#PCDATA(\s*\)|(\s*\|\s*` + name + `)*\s*\)\*)`
		particle  = `\s*(` + name + `|\x00)[?*+]?\s*`
	)
	return regexp.MustCompile(`^(` + strings.Join([]string{
		`<!DOCTYPE\s+` + name + `(\s+` + external + `)?`,
		`\]`,
		`<!ENTITY\s+` + name + `\s+(` + value + `|` + external + `(\s+NDATA\s+` + name + `)?)`,
		`<!ENTITY\s+%\s+` + name + `\s+(` + value + `|` + external + `)`,
		`<!ELEMENT\s+` + name + `\s+(EMPTY|ANY|` + mixed + `|\x00[?*+]?)`,
		`<!ATTLIST\s+` + name + `(\s+` + name + `\s+` + attrType + `\s+(#REQUIRED|#IMPLIED|(#FIXED\s+)?` + attrValue + `))*`,
		`<!NOTATION\s+` + name + `\s+(` + external + `|` + public + `)`,
	}, "|") + `)\s*[>\[]$`), regexp.MustCompile(`\(` + particle + `((\|` + particle + `)*|(,` + particle + `)*)\)`)
})

// isProperDeclaration first reduces the groups of a content model, which nest,
// to a character that no document has.
func isProperDeclaration(text string) bool {
	const deepest = 32
	declaration, group := grammar()
	for i := 0; i < deepest && strings.HasPrefix(text, "<!ELEMENT") && group.MatchString(text); i++ {
		text = group.ReplaceAllLiteralString(text, "\x00")
	}
	return declaration.MatchString(text)
}
