package feed

// A Problem is a fault that was repaired while reading. Reading goes on.
type Problem struct {
	// Line and Column count from 1, Column in characters.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Count is set on the one Problem that stands for all the repeats of a code
	// past [Limits.Repeats]. It comes at the end, with the first one's position.
	Count int `json:"count,omitzero"`
}

// A Code names a kind of fault. Codes are stable; messages are not.
type Code string

// The faults that readers repair.
const (
	// The bytes do not fit the character set.
	UnknownCharset Code = "unknown-charset"
	WrongCharset   Code = "wrong-charset"
	InvalidBytes   Code = "invalid-bytes"

	// The XML is not well-formed.
	ControlCharacter     Code = "control-character"
	BareAmpersand        Code = "bare-ampersand"
	BareLessThan         Code = "bare-less-than"
	UndeclaredEntity     Code = "undeclared-entity"
	BadCharacterRef      Code = "bad-character-reference"
	JunkBeforeRoot       Code = "junk-before-root"
	JunkAfterRoot        Code = "junk-after-root"
	MisplacedDeclaration Code = "misplaced-declaration"
	BadAttribute         Code = "bad-attribute"
	BadMarkup            Code = "bad-markup"
	UndeclaredPrefix     Code = "undeclared-prefix"
	UnclosedElement      Code = "unclosed-element"
	StrayEndTag          Code = "stray-end-tag"

	// MisplacedElement is, to a reader, an entry inside an element that should hold none.
	MisplacedElement Code = "misplaced-element"

	// Truncated means that the document ends early. The entries that were
	// complete are kept, but others may be missing.
	Truncated Code = "truncated"

	// BadJSON is a slip in JSON's syntax.
	BadJSON Code = "bad-json"

	// A value cannot be read as its type, and is left out.
	BadDate  Code = "bad-date"
	BadValue Code = "bad-value"

	// DanglingLink is an indexation whose fiche or keyword the catalogue lacks.
	DanglingLink Code = "dangling-link"
)
