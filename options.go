package sheaf

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// An Option changes how a document is read.
type Option func(*input.Options)

// WithBase gives the document's address, against which its URLs resolve.
func WithBase(url string) Option { return func(o *input.Options) { o.Base = url } }

// WithCharset gives the character set named outside the document, as in an
// HTTP header. It outranks the XML declaration, but not a byte order mark.
// An empty label names none.
func WithCharset(label string) Option { return func(o *input.Options) { o.Charset = label } }

// WithLimits replaces the default limits with those of l that are not zero.
func WithLimits(l feed.Limits) Option { return func(o *input.Options) { o.Limits = l } }

func collect(opts []Option) input.Options {
	var o input.Options
	for _, set := range opts {
		set(&o)
	}
	return o
}
