package check

import (
	"net/url"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
)

func judgeEmail(text string) fault {
	if !isAddress(text) {
		return fault{code: feed.BadEmail, says: "is not an email address", hint: "Write the address alone, such as desk@example.org."}
	}
	return fault{}
}

// judgeContact takes any text that has an address outside its parentheses.
func judgeContact(text string) fault {
	if escaped, ok := strings.CutPrefix(text, "mailto:"); ok {
		escaped, _, _ = strings.Cut(escaped, "?")
		if unescaped, err := url.PathUnescape(escaped); err == nil {
			text = unescaped
		}
	}
	if address, name, _ := strings.Cut(text, " ("); isAddress(address) {
		switch {
		case name == "":
			return fault{code: feed.EmailForm, says: "has no name after the address"}
		case strings.HasSuffix(name, ")"):
			return judgePlain(name)
		}
	}
	for word := range strings.FieldsFuncSeq(withoutComments(text), func(r rune) bool { return strings.ContainsRune(" \t\n,;<>", r) }) {
		if isAddress(word) {
			return fault{code: feed.EmailForm, says: "is not an address followed by a name in parentheses"}
		}
	}
	return fault{
		code: feed.BadEmail, says: "does not start with an email address",
		hint: "Write desk@example.org (News Desk). For a name alone, use <dc:creator> instead.",
	}
}

// isAddress reports whether text is an addr-spec of RFC 2822, section 3.4.1,
// without its obsolete forms. net/mail would also take a name around it.
func isAddress(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 {
		return false
	}
	local, domain := text[:at], text[at+1:]
	return (isDotAtom(local) || isEnclosed(local, '"', '"')) && (isDotAtom(domain) || isEnclosed(domain, '[', ']'))
}

func isDotAtom(text string) bool {
	for atom := range strings.SplitSeq(text, ".") {
		if atom == "" || !consistsOf(atom, "!#$%&'*+-/=?^_`{|}~") {
			return false
		}
	}
	return true
}

func isEnclosed(text string, opener, closer byte) bool {
	return len(text) > 2 && text[0] == opener && text[len(text)-1] == closer
}
