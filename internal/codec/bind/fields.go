package bind

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

// Attr ties an optional attribute to the part of a T that at returns.
func Attr[T any, V comparable](name string, v Value[V], at func(*T) *V) Field[T] {
	return attr(&schema.Attr{Name: name, Type: v.kind, Facets: v.facets}, v, at)
}

// RequiredAttr ties an attribute that must be there. It is written even when it is 0.
func RequiredAttr[T any, V comparable](name string, v Value[V], at func(*T) *V) Field[T] {
	return attr(&schema.Attr{Name: name, Type: v.kind, Facets: v.facets, Required: true}, v, at)
}

func attr[T any, V comparable](kind *schema.Attr, v Value[V], at func(*T) *V) Field[T] {
	return Field[T]{
		attr: kind,
		read: func(r *xmlread.Reader, t *T) bool {
			if v.kind == schema.URL {
				*at(t) = v.parse(r, r.AttrURL(kind))
			} else if text := r.Attr(kind); text != "" {
				*at(t) = v.parse(r, text)
			}
			return true
		},
		write: func(w Writer, t *T) {
			if value := *at(t); kind.Required || !isZero(value) {
				w.Attr(kind, v.format(value))
			}
		},
	}
}

// Text ties the element's text.
func Text[T any, V comparable](v Value[V], at func(*T) *V) Field[T] {
	return Field[T]{
		text: v.kind, facets: v.facets,
		read: func(r *xmlread.Reader, t *T) bool {
			switch v.kind {
			case schema.URL:
				*at(t) = v.parse(r, r.URL())
			case schema.HTML:
				*at(t) = v.parse(r, r.HTML())
			default:
				*at(t) = v.parse(r, r.Literal())
			}
			return true
		},
		write: func(w Writer, t *T) { w.Text(v.format(*at(t))) },
	}
}

// One ties a child that is absent when its value is zero.
func One[T any, V comparable](child *Record[V], at func(*T) *V) Field[T] {
	return Field[T]{
		child: child.Optional(),
		read: func(r *xmlread.Reader, t *T) bool {
			free := isZero(*at(t))
			if free {
				child.Read(r, at(t))
			}
			return free
		},
		write: func(w Writer, t *T) {
			if !isZero(*at(t)) {
				child.Write(w, at(t))
			}
		},
	}
}

// Pointer ties a child that is absent when it is nil.
func Pointer[T, V any](child *Record[V], at func(*T) **V) Field[T] {
	return Field[T]{
		child: child.Optional(),
		read: func(r *xmlread.Reader, t *T) bool {
			free := *at(t) == nil
			if free {
				*at(t) = new(V)
				child.Read(r, *at(t))
			}
			return free
		},
		write: func(w Writer, t *T) {
			if v := *at(t); v != nil {
				child.Write(w, v)
			}
		},
	}
}

// List ties a child that may repeat.
func List[T, V any](child *Record[V], at func(*T) *[]V) Field[T] {
	return Field[T]{
		child: child.Many(),
		read: func(r *xmlread.Reader, t *T) bool {
			var v V
			list := append(*at(t), v)
			child.Read(r, &list[len(list)-1])
			*at(t) = list
			return true
		},
		write: func(w Writer, t *T) {
			for i := range *at(t) {
				child.Write(w, &(*at(t))[i])
			}
		},
	}
}

// Rest keeps the children that no other field takes.
func Rest[T any](at func(*T) *[]feed.Element) Field[T] {
	return Field[T]{
		read: func(r *xmlread.Reader, t *T) bool {
			*at(t) = append(*at(t), r.Element())
			return true
		},
		write: func(w Writer, t *T) {
			for i := range *at(t) {
				w.Element(&(*at(t))[i])
			}
		},
	}
}

// Embed makes the fields of a U serve for the T that embeds it.
func Embed[T, U any](fields []Field[U], at func(*T) *U) []Field[T] {
	outer := make([]Field[T], len(fields))
	for i, f := range fields {
		outer[i] = Field[T]{
			attr: f.attr, child: f.child, text: f.text, facets: f.facets,
			read:  func(r *xmlread.Reader, t *T) bool { return f.read(r, at(t)) },
			write: func(w Writer, t *T) { f.write(w, at(t)) },
		}
	}
	return outer
}

func isZero[V comparable](v V) bool {
	var zero V
	return v == zero
}
