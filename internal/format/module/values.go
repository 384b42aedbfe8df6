package module

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var positive = bind.Int.Where(schema.Between(1, 0))

func oneOf(values ...string) bind.Value[string] { return bind.String.Where(schema.OneOf(values...)) }

// word is oneOf in any letter case.
func word(values ...string) bind.Value[string] {
	return bind.String.Where(schema.Facets{OneOf: values, Traits: schema.AnyCase})
}

// flag is a word with no space around it, which Apple's reader does not trim.
func flag(values ...string) bind.Value[string] {
	return bind.String.Where(schema.Facets{OneOf: values, Traits: schema.AnyCase | schema.Exact})
}
