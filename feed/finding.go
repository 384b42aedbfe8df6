package feed

import "slices"

// A Report is the verdict on one document.
type Report struct {
	// Format is empty if the document is of no known format.
	Format Format
	// Charset is the character set that the document was read in.
	Charset string
	// Findings are in document order.
	Findings []Finding
}

// Valid reports whether no finding is an error.
func (r *Report) Valid() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Error })
}

// Count returns how many findings have the severity, those not listed included.
func (r *Report) Count(s Severity) int {
	n := 0
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity == s {
			n += 1 + f.More
		}
	}
	return n
}

// A Severity says how much a finding matters.
type Severity string

// An Error breaks a rule of the format. A Warning is allowed, but does harm.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Finding is one fault in a document.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Line and Column count from 1, Column in characters. Both are 0 if the
	// fault is not in the text, as one in an HTTP header is not.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Element is the offending element's name as written; for an attribute, that
	// of the element that carries it; in JSON, the key.
	Element string `json:"element"`
	// Message says what is wrong, and Hint how to mend it.
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// More is how many later findings of the same kind are not listed, because
	// they are past [Limits.Repeats].
	More int `json:"more,omitzero"`
}

// A Rule describes the findings that have one code.
type Rule struct {
	Code     Code
	Severity Severity
	// Summary says what the code means, and Hint is the advice that a finding
	// carries unless it has better.
	Summary, Hint string
}

// Rules returns the rule of every code that a finding can have, errors first.
func Rules() []Rule { return slices.Clone(rules[:]) }

// Finding returns a finding with the code's severity and hint, and no position.
func (c Code) Finding(message string) Finding {
	for i := range rules {
		if r := &rules[i]; r.Code == c {
			return Finding{Severity: r.Severity, Code: c, Message: message, Hint: r.Hint}
		}
	}
	return Finding{Severity: Error, Code: c, Message: message}
}
