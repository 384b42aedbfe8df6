package module

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// AppendPerson appends p unless it is empty.
func AppendPerson(people []feed.Person, p feed.Person) []feed.Person {
	if p == (feed.Person{}) {
		return people
	}
	return append(people, p)
}

// SplitPerson reads a name, an email address, or both in one of the ways that
// people write them: "a@example.org (Name)", "Name (a@example.org)" and
// "Name <a@example.org>". net/mail refuses the second, and most bare names.
func SplitPerson(text string) feed.Person {
	start, end := findEmail(text)
	if start == end {
		return feed.Person{Name: markup.Plain(text)}
	}
	before := strings.TrimRight(strings.TrimSuffix(text[:start], "mailto:"), " \t\n<([,:-")
	after := strings.TrimLeft(text[end:], " \t\n>)],:-")
	name := strings.TrimSpace(before + " " + after)
	for _, pair := range [...]string{"()", `""`} {
		if len(name) > 1 && name[0] == pair[0] && name[len(name)-1] == pair[1] {
			name = name[1 : len(name)-1]
		}
	}
	return feed.Person{Name: markup.Plain(name), Email: text[start:end]}
}

// findEmail returns the bounds of the first word that looks like an email
// address. "@name@example.org" is a handle, and ".../@name" a URL.
func findEmail(text string) (start, end int) {
	const delimiters = " \t\n<>()[],;:\""
	at := strings.IndexByte(text, '@')
	if at < 0 {
		return 0, 0
	}
	start, end = strings.LastIndexAny(text[:at], delimiters)+1, len(text)
	if n := strings.IndexAny(text[at:], delimiters); n >= 0 {
		end = at + n
	}
	if start == at || end == at+1 || strings.Contains(text[start:end], "/") {
		return 0, 0
	}
	return start, end
}
