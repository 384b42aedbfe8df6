package jsonfeed

import (
	"slices"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/jsonscan"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// A shape is what a key may hold.
type shape struct {
	key      string
	kind     jsonscan.Kind
	required bool
	value    check.Value // of a string or a number
	each     *shape      // of an array
	members  []shape     // of an object
	// oneOf are members of which an object needs one at least.
	oneOf []string
}

// The specification does not ask for absolute addresses, though readers expect them.
var reference = schema.Is(schema.Unicode | schema.Relative)

var feedShape = sync.OnceValue(func() *shape {
	typed := func(key string, t schema.Type, traits schema.Traits) shape {
		return shape{key: key, kind: jsonscan.String, value: check.Is(t, traits)}
	}
	text := func(key string) shape { return typed(key, schema.Text, 0) }
	url := func(key string) shape { return typed(key, schema.URL, reference.Traits) }
	date := func(key string) shape { return typed(key, schema.RFC3339Date, schema.Past) }
	number := func(key string) shape {
		return shape{key: key, kind: jsonscan.Number, value: check.Is(schema.Decimal, 0)}
	}
	object := func(members ...shape) shape { return shape{kind: jsonscan.Object, members: members} }
	list := func(key string, each shape) shape {
		each.key = key
		return shape{key: key, kind: jsonscan.Array, each: &each}
	}
	required := func(s shape) shape {
		s.required = true
		return s
	}

	author := object(text(keyName), url(keyURL), url("avatar"))
	author.key, author.oneOf = keyAuthor, []string{keyName, keyURL, "avatar"}
	shared := []shape{author, list(keyAuthors, author), typed(keyLanguage, schema.Language, 0)}
	attachment := object(required(url(keyURL)), required(typed(keyMimeType, schema.MediaType, 0)), text(keyTitle), number(keySize), number(keyDuration))
	item := object(slices.Concat(shared, []shape{
		required(text(keyID)), url(keyURL), url(keyExternalURL), text(keyTitle), typed(keyContentHTML, schema.HTML, 0), text(keyContentText),
		text(keySummary), url(keyImage), url(keyBannerImage), date(keyDatePublished), date(keyDateModified),
		list(keyTags, text("")), list(keyAttachments, attachment),
	})...)
	item.oneOf = []string{keyContentHTML, keyContentText}
	return new(object(slices.Concat(shared, []shape{
		required(text(keyVersion)), required(typed(keyTitle, schema.Text, schema.Filled)), required(list(keyItems, item)),
		url(keyHomePageURL), url(keyFeedURL), text(keyDescription), text("user_comment"), url(keyNextURL), url(keyIcon), url(keyFavicon),
		{key: keyExpired, kind: jsonscan.Bool}, list(keyHubs, object(required(text("type")), required(url(keyURL)))),
	})...))
})

var kindNames = [...]string{
	jsonscan.Null: "null", jsonscan.Bool: "true or false", jsonscan.Number: "a number",
	jsonscan.String: "a string", jsonscan.Array: "an array", jsonscan.Object: "an object",
}

type checker struct {
	*jsonscan.Scanner
	log     *check.Log
	address string
	format  feed.Format
	ids     check.Set
	self    string
}

// Check checks a document that starts with "{", and returns its version.
func Check(doc *input.Doc, log *check.Log) feed.Format {
	p := &checker{Scanner: jsonscan.New(doc), log: log, address: doc.Base, format: feed.JSONFeed11}
	if doc.BOM != "" {
		p.report("", feed.PoorlySupported, "the JSON starts with a byte order mark").Hint("Save it as UTF-8 without one: many parsers refuse it.")
	}
	has := p.checkObject(feedShape())
	if !has(keyVersion) && !has(keyItems) {
		refuse(doc)
	}
	if !has(keyFeedURL) && !p.Cut {
		p.report(keyFeedURL, feed.MissingSelf, "the feed has no %q", keyFeedURL).Hint("Add it, with the feed's own address.")
	}
	if !has(keyHomePageURL) && !p.Cut {
		p.report(keyHomePageURL, feed.MissingRecommended, "the feed has no %q", keyHomePageURL).Hint("Add it, with the site's address.")
	}
	p.Finish()
	return p.format
}

func (p *checker) report(key string, code feed.Code, format string, args ...any) check.Note {
	return p.log.Add(check.Spot{Position: p.Position(), Element: key}, code, format, args...)
}

func (p *checker) checkValue(s *shape) {
	switch kind := p.Kind(); {
	case kind == jsonscan.None:
	case kind == jsonscan.Null && !s.required:
		p.report(s.key, feed.Blank, "%q is null", s.key).Hint("Leave the key out.")
	case kind != s.kind:
		p.report(s.key, feed.WrongType, "%q has %s, where it must have %s", s.key, kindNames[kind], kindNames[s.kind])
	case kind == jsonscan.Object:
		p.checkObject(s)
	case kind == jsonscan.Array:
		for range p.Items() {
			p.checkValue(s.each)
		}
	case kind != jsonscan.Bool:
		here := func() check.Spot { return check.Spot{Position: p.Position(), Element: s.key} }
		if text := p.Text(); !p.Cut && p.log.Value(here, `"`+s.key+`"`, s.value, text) {
			if s.value.Type == schema.URL && uri.Scheme(text) == "" {
				p.report(s.key, feed.PoorlySupported, "%q is %.80q, which is relative", s.key, text).Hint("Write the whole address.")
			}
			p.checkMeaning(s.key, text)
		}
	}
}

// checkObject returns a function that tells which of its members the object has.
func (p *checker) checkObject(s *shape) (has func(key string) bool) {
	var found uint32
	place := func(key string) int { return slices.IndexFunc(s.members, func(m shape) bool { return m.key == key }) }
	has = func(key string) bool { return found>>place(key)&1 != 0 }
	for written := range p.Members() {
		key := string(written)
		i := place(key)
		switch {
		case i < 0 && !strings.HasPrefix(key, "_"):
			p.report(key, feed.Unregistered, "JSON Feed has no key %.80q here", key).Hint("Check the spelling. A key of your own starts with an underscore.")
		case i < 0:
		case has(key):
			p.report(key, feed.RepeatedElement, "the key %q is repeated", key)
		case key == keyAuthor && p.format == feed.JSONFeed11:
			p.report(key, feed.Deprecated, "%q was replaced in version 1.1", key).Hint(`Use "authors", an array. Keep this one too only for old readers.`)
		}
		if i >= 0 {
			found |= 1 << i
			p.checkValue(&s.members[i])
		}
	}
	for i := range s.members {
		if m := &s.members[i]; m.required && found>>i&1 == 0 && !p.Cut {
			p.report(m.key, feed.MissingElement, "%s has no %q", s.describe(), m.key)
		}
	}
	if len(s.oneOf) > 0 && !slices.ContainsFunc(s.oneOf, has) && !p.Cut {
		p.report(s.oneOf[0], feed.MissingElement, "%s has none of %q", s.describe(), s.oneOf).Hint("Add one.")
	}
	return has
}

func (s *shape) describe() string {
	if s.key == "" {
		return "the feed"
	}
	return "the " + strings.TrimSuffix(s.key, "s")
}

// checkMeaning applies the rules of a well-formed string.
func (p *checker) checkMeaning(key, text string) {
	switch key {
	case keyVersion:
		switch p.format = formatOf(text); text {
		case "https://jsonfeed.org/version/1.1":
		case "https://jsonfeed.org/version/1":
			p.report(key, feed.ObsoleteVersion, "JSON Feed 1 was replaced by 1.1").Hint("Convert it: sheaf convert --to jsonfeed.")
		default:
			p.report(key, feed.BadVersion, "there is no version %.80q", text).Hint("Write https://jsonfeed.org/version/1.1.")
		}
	case keyID:
		if strings.TrimSpace(text) == "" {
			p.report(key, feed.BadID, "%q is empty", key)
		} else if !p.ids.Add(text) {
			p.report(key, feed.RepeatedValue, "an earlier item also has the id %.80q", text)
		}
	case keyFeedURL:
		if p.self = text; check.IsElsewhere(text, p.address) {
			p.report(key, feed.WrongSelf, "%q is %.200q, which is not where the feed was found", key, text)
		}
	case keyNextURL:
		if text == p.self {
			p.report(key, feed.BadValue, "%q is the feed's own address", key).Hint("Give the address of the next page, or leave the key out.")
		}
	}
}
