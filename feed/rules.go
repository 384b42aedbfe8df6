package feed

// The errors that only validation finds. [Rules] describes each.
const (
	UnknownFormat     Code = "unknown-format"
	OverLimit         Code = "over-limit"
	WrongNamespace    Code = "wrong-namespace"
	BadVersion        Code = "bad-version"
	UnknownElement    Code = "unknown-element"
	RepeatedElement   Code = "repeated-element"
	MissingElement    Code = "missing-element"
	UnknownAttribute  Code = "unknown-attribute"
	MissingAttribute  Code = "missing-attribute"
	StrayText         Code = "stray-text"
	UnescapedMarkup   Code = "unescaped-markup"
	StraySpace        Code = "stray-space"
	WrongType         Code = "wrong-type"
	BadNumber         Code = "bad-number"
	WrongWeekday      Code = "wrong-weekday"
	BadURL            Code = "bad-url"
	RelativeURL       Code = "relative-url"
	BadID             Code = "bad-id"
	BadEmail          Code = "bad-email"
	BadLanguage       Code = "bad-language"
	BadMediaType      Code = "bad-media-type"
	BadXHTML          Code = "bad-xhtml"
	BadRDF            Code = "bad-rdf"
	TooLong           Code = "too-long"
	TooMany           Code = "too-many"
	RepeatedValue     Code = "repeated-value"
	DanglingReference Code = "dangling-reference"
	OutOfScope        Code = "out-of-scope"
	Unreachable       Code = "unreachable"
)

// The warnings. [Rules] describes each.
const (
	ObsoleteVersion    Code = "obsolete-version"
	Deprecated         Code = "deprecated"
	PoorlySupported    Code = "poorly-supported"
	Unregistered       Code = "unregistered"
	MissingRecommended Code = "missing-recommended"
	MissingSelf        Code = "missing-self"
	WrongSelf          Code = "wrong-self"
	Blank              Code = "blank"
	Redundant          Code = "redundant"
	ElementOrder       Code = "element-order"
	Mismatch           Code = "mismatch"
	SharedValue        Code = "shared-value"
	FragileID          Code = "fragile-id"
	MarkupInText       Code = "markup-in-text"
	BadHTML            Code = "bad-html"
	UnsafeHTML         Code = "unsafe-html"
	RelativeInHTML     Code = "relative-in-html"
	OddCharacter       Code = "odd-character"
	ImplausibleDate    Code = "implausible-date"
	EmailForm          Code = "email-form"
	WrongContentType   Code = "wrong-content-type"
	CharsetConflict    Code = "charset-conflict"
	NoConditionalGet   Code = "no-conditional-get"
	DoubtfulScope      Code = "doubtful-scope"
	Moved              Code = "moved"
	NotInSitemap       Code = "not-in-sitemap"
	Disallowed         Code = "disallowed"
)

var rules = [...]Rule{
	{UnknownCharset, Error, "The declared character set does not exist.", `Save the file as UTF-8, and declare encoding="UTF-8".`},
	{WrongCharset, Error, "The declared character set is not the one that the file is in.", `Save the file as UTF-8, and declare encoding="UTF-8".`},
	{InvalidBytes, Error, "Some bytes do not fit the character set.", "Save the file as UTF-8 and declare that, or declare the character set that it is really in."},
	{ControlCharacter, Error, "A character that XML or JSON forbids is in the text.", "Remove it. Such characters usually come with pasted text."},
	{BareAmpersand, Error, "An ampersand starts no reference.", "Write every & as &amp;, in addresses too."},
	{BareLessThan, Error, "A less-than sign starts no tag.", "Write < as &lt;, or put the text inside <![CDATA[ and ]]>."},
	{UndeclaredEntity, Error, "A named entity is not one of XML's five.", "Write the character itself, or its number: &#160; for &nbsp;."},
	{BadCharacterRef, Error, "A numeric reference is mistyped, or names no character.", "Write the character itself, or remove the reference."},
	{JunkBeforeRoot, Error, "Text stands before the document.", "Remove it. It is often a warning that a script printed."},
	{JunkAfterRoot, Error, "Text stands after the document.", "Remove it. A cache or the host may be adding it."},
	{MisplacedDeclaration, Error, "The XML declaration or the DOCTYPE is out of place.", "Start the file with <?xml, with no blank line before it; a DOCTYPE comes next."},
	{BadAttribute, Error, "An attribute is mistyped or repeated.", `Write each attribute once, as name="value", in straight quotes.`},
	{BadMarkup, Error, "A tag, a name, a comment or a declaration breaks XML's syntax.", "Correct the markup at this place."},
	{UndeclaredPrefix, Error, "A namespace prefix is not declared.", `Declare it on the root element, as xmlns:prefix="the namespace's address".`},
	{UnclosedElement, Error, "An element has no end tag.", "Close it. If it is HTML, escape it, or put it inside <![CDATA[ and ]]>."},
	{StrayEndTag, Error, "An end tag closes nothing.", "Remove it, or add its start tag."},
	{Truncated, Error, "The document ends early.", "Look for a failure in the program that writes it, or upload the file again."},
	{BadJSON, Error, "The text is not JSON.", "Write the file with a JSON library, not with a template."},
	{UnknownFormat, Error, "The document is empty, or of no known format.", "Check that this is the right file, and the name of its root element."},
	{OverLimit, Error, "The document passes a limit of size or nesting, and is not checked to its end.", "Make it smaller or flatter; most readers refuse it too."},
	{WrongNamespace, Error, "An element is not in the namespace that its format requires.", "Copy the namespace's address exactly; every letter counts."},
	{BadVersion, Error, "The version does not exist, or the DOCTYPE is that of another.", "Name a version that exists."},
	{UnknownElement, Error, "The vocabulary has no such element.", "Check the spelling. An element of your own needs a namespace of your own."},
	{MisplacedElement, Error, "The element exists, but not in this place.", "Move it, or remove it."},
	{RepeatedElement, Error, "An element that may appear once is repeated.", "Keep one."},
	{MissingElement, Error, "A required element or key is absent.", "Add it."},
	{UnknownAttribute, Error, "The element has no such attribute.", "Check the spelling. An attribute of your own needs a namespace of your own."},
	{MissingAttribute, Error, "A required attribute is absent.", "Add it."},
	{StrayText, Error, "Text stands where only elements, or nothing, may.", "Remove it, or put it in the element that it belongs to."},
	{UnescapedMarkup, Error, "An element that holds text has elements in it.", "Write < as &lt;, or put the text inside <![CDATA[ and ]]>."},
	{StraySpace, Error, "A value that allows none has space around it.", "Remove the spaces and line breaks around the value."},
	{BadValue, Error, "A value is not one of those allowed.", "Use one of the values that the format allows."},
	{WrongType, Error, "A JSON value is of the wrong type.", "Use the type that the format names."},
	{BadNumber, Error, "A number is mistyped or out of range.", "Write digits only, with no unit and no separator."},
	{BadDate, Error, "A date is not in the format's form, or does not exist.", "Write the date in the form that the format names."},
	{WrongWeekday, Error, "A date's day of the week is not that of the date.", "Correct the day's name, or leave it out."},
	{BadURL, Error, "An address is malformed.", "Write a whole address, such as https://example.org/page."},
	{RelativeURL, Error, "An address is relative where it must be absolute.", "Write the whole address, starting with https://."},
	{BadID, Error, "An identifier does not have the form that it claims.", "Use an address, a tag: URI or a UUID that will never change."},
	{BadEmail, Error, "An email address is absent or malformed.", "Write an address such as desk@example.org."},
	{BadLanguage, Error, "A language is not given by its code.", "Write a code such as en, fr-CA or zh-Hant."},
	{BadMediaType, Error, "A media type is malformed, or not allowed here.", "Write a type such as text/html or audio/mpeg."},
	{BadXHTML, Error, "XHTML text is not one XHTML div.", `Wrap all of it in <div xmlns="http://www.w3.org/1999/xhtml">, or escape it and say type="html".`},
	{BadRDF, Error, "An RDF document breaks RDF's syntax.", "If this is HTML, escape it, or put it inside <![CDATA[ and ]]>."},
	{TooLong, Error, "A text or a file is longer than its format allows.", "Shorten it."},
	{TooMany, Error, "There are more entries than the format allows.", "Split the document."},
	{RepeatedValue, Error, "An id or a value that must be unique is repeated.", "Give each its own value; readers keep only one."},
	{DanglingReference, Error, "A reference names something that the document lacks.", "Add what it names, or remove the reference."},
	{OutOfScope, Error, "A sitemap lists an address that it has no say over.", "List only addresses with the sitemap's own scheme and host."},
	{Unreachable, Error, "A document cannot be fetched or opened.", "Correct the address, or remove the link to it."},

	{ObsoleteVersion, Warning, "The format's version is obsolete.", "Move to the current one; sheaf convert writes it."},
	{Deprecated, Warning, "An element or a value has been withdrawn or replaced.", "Use its replacement."},
	{PoorlySupported, Warning, "Something is allowed, but many readers get it wrong.", "Use the more usual form."},
	{Unregistered, Warning, "A name or a value is not in the known list.", "Check the spelling."},
	{MissingRecommended, Warning, "Something optional that readers rely on is absent.", "Add it."},
	{MissingSelf, Warning, "A feed does not give its own address.", `Add a link with rel="self" to the feed's address.`},
	{WrongSelf, Warning, "A feed's link to itself leads elsewhere.", "Give the whole address at which the feed is served."},
	{Blank, Warning, "An element or an attribute is empty.", "Fill it in, or leave it out."},
	{Redundant, Warning, "Two elements say the same thing.", "Keep the format's own element."},
	{ElementOrder, Warning, "Elements are in an order that some readers mishandle.", "Reorder them."},
	{Mismatch, Warning, "Two values that should agree do not.", "Make them the same."},
	{SharedValue, Warning, "Entries share an id, an address or a time.", "Give each entry its own."},
	{FragileID, Warning, "An id is likely to collide, or to be rewritten on its way.", "Leave the ids that are published, and use a better form for new entries."},
	{MarkupInText, Warning, "Plain text holds what looks like HTML.", "Write plain characters: some readers show the markup, and others obey it."},
	{BadHTML, Warning, "Embedded HTML is malformed.", "Correct the HTML, and write a literal < in it as &lt;."},
	{UnsafeHTML, Warning, "Embedded HTML holds scripts, frames or the like.", "Do not rely on it: readers remove it."},
	{RelativeInHTML, Warning, "Embedded HTML holds a relative address.", "Write whole addresses: readers do not agree on what they are relative to."},
	{OddCharacter, Warning, "Text holds a character that comes from a wrong conversion.", "Find where the text is read in the wrong character set."},
	{ImplausibleDate, Warning, "A date is in the future, or before the web.", "Check the clock, the time zone, and the default for a missing date."},
	{EmailForm, Warning, "An RSS contact is not in the recommended form.", "Write desk@example.org (News Desk)."},
	{WrongContentType, Warning, "The server's Content-Type does not suit the format.", "Set the type in the server's configuration."},
	{CharsetConflict, Warning, "The server and the document name different character sets.", "Make both say UTF-8. Readers believe the server."},
	{NoConditionalGet, Warning, "The server sends the whole document even when it has not changed.", "Send ETag or Last-Modified, and answer 304 to a request that repeats it."},
	{DoubtfulScope, Warning, "A sitemap lists an address outside its folder, or on several hosts.", "Keep a sitemap at the root of one host, and name it in robots.txt."},
	{Moved, Warning, "The address redirects for good.", "Link to the new address."},
	{NotInSitemap, Warning, "A feed's entry is in none of the site's sitemaps.", "Add it to the sitemap, under the same address."},
	{Disallowed, Warning, "robots.txt forbids an address that a sitemap lists.", "Remove it from the sitemap, or allow it in robots.txt."},
}
