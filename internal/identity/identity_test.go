package identity

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// entries reads "id link title content" for each entry, with - for a missing part.
func entries(specs ...string) []Keys {
	var all []Keys
	for _, spec := range specs {
		f := strings.Split(strings.ReplaceAll(spec, "-", ""), " ")
		keys := KeysOf(f[0], f[1], f[2], time.Unix(1e9, 0))
		keys.Content = Hash(strings.Join(f[1:], " "))
		all = append(all, keys)
	}
	return all
}

func TestMatch(t *testing.T) {
	for _, tt := range []struct {
		name             string
		stored, document []Keys
		want             []int
	}{
		{"by id, whatever else changed", entries("1 a A x"), entries("2 b B x", "1 c C y"), []int{New, 0}},
		{"all ids changed", entries("1 a A x", "2 b B x"), entries("4 b C y", "3 a D y"), []int{1, 0}},
		{"ids and links changed", entries("1 a A x"), entries("2 b A y"), []int{0}},
		{"a link whose id is still listed", entries("1 a A x"), entries("2 a B y", "1 b A x"), []int{New, 0}},
		{"a link that the document repeats", entries("1 a A x"), entries("2 a B y", "3 a C y"), []int{New, New}},
		{"a link that the store repeats", entries("1 a A x", "2 a B x"), entries("3 a C y"), []int{New}},
		{"one link for all, in a moving window", entries("1 a A x", "2 a B x"), entries("3 a C x", "2 a B x"), []int{New, 1}},
		{"one link for all, and new ids", entries("1 a A x", "2 a B x"), entries("4 a B x", "3 a A x"), []int{1, 0}},
		{"one id for all", entries("1 a A x", "1 b B x"), entries("1 c C x", "1 b B edited"), []int{New, 1}},
		{"one id and link for all", entries("1 a A x", "1 a B x"), entries("1 a C x", "1 a B edited"), []int{New, 1}},
		{"a second entry takes an id", entries("1 a A x"), entries("1 b B x", "1 a A x"), []int{New, 0}},
		{"no ids", entries("- a A x", "- b B x"), entries("- c C x", "- b D edited"), []int{New, 1}},
		{"ids appear", entries("- a A x"), entries("1 a A x"), []int{0}},
		{"nothing but text", entries("- - - x"), entries("- - - y", "- - - x"), []int{New, 0}},
		{"exact copies", nil, entries("1 a A x", "1 a A x", "2 a A x"), []int{New, Repeat, New}},
	} {
		if got := Match(tt.stored, tt.document); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestNormalLink(t *testing.T) {
	const plain = "http://example.org/café?p=1"
	for link, same := range map[string]bool{
		"https://WWW.Example.org:443/caf%C3%A9/?utm_source=rss&p=1": true,
		"http://example.org/café?p=2":                               false,
		"http://example.org/Café?p=1":                               false,
		"http://example.org/café?p=1#second":                        false,
		"http://example.org:8080/café?p=1":                          false,
	} {
		if (NormalLink(link) == NormalLink(plain)) != same {
			t.Errorf("NormalLink(%q) = %q, and should equal %q: %v", link, NormalLink(link), NormalLink(plain), same)
		}
	}
}

// Stored keys depend on these values.
func TestKeysAreStable(t *testing.T) {
	got := KeysOf("id", "https://example.org/a", "Title", time.Unix(1e9, 0))
	if want := (Keys{ID: 6524628971699625766, Link: -1564446735956027570, Title: 3646541560969513345}); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// Whatever a source sends, every distinct entry of it ends up stored, and
// sending it again changes nothing.
func TestNothingIsLostOrRepeated(t *testing.T) {
	few := rapid.Int64Range(0, 3)
	entry := rapid.Custom(func(t *rapid.T) Keys {
		k := Keys{ID: few.Draw(t, "id"), Link: few.Draw(t, "link"), Title: few.Draw(t, "title")}
		k.Content = 100*k.Link + 10*k.Title + few.Draw(t, "text")
		return k
	})
	rapid.Check(t, func(t *rapid.T) {
		var stored []Keys
		for _, document := range rapid.SliceOf(rapid.SliceOfN(entry, 0, 6)).Draw(t, "documents") {
			for i, match := range Match(stored, document) {
				if match == New {
					stored = append(stored, document[i])
				} else if match != Repeat {
					stored[match] = document[i]
				}
			}
			for i, match := range Match(stored, document) {
				if match == New || match != Repeat && stored[match] != document[i] {
					t.Fatalf("entry %d of %v is not in %v", i, document, stored)
				}
			}
		}
	})
}
