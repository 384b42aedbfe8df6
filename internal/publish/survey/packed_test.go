package survey

import (
	"reflect"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

func TestPackingKeepsEveryField(t *testing.T) {
	want := &Content{
		Kind: Audio, Digest: 1 << 63, Title: "Thé", Summary: "\xff", Language: "fr",
		Published: time.Date(1899, 1, 2, 3, 4, 5, 0, time.UTC), Modified: time.Date(9999, 1, 2, 3, 4, 5, 0, time.UTC),
		Authors: []string{"a", ""}, Keywords: []string{"k"}, Image: "i", Images: []string{"j"},
		Translations: []feed.Link{{Href: "h", Rel: "alternate", Language: "de"}},
		SiteName:     "s", Icon: "c", MediaType: "audio/ogg", Size: 1 << 40, Track: -1, canonical: "/", objection: NoIndex,
	}
	for field, value := range reflect.ValueOf(*want).Fields() {
		if value.IsZero() && field.Name != "Source" { // which is the key
			t.Errorf("this test gives %s no value", field.Name)
		}
	}
	for _, want := range []*Content{want, {}} {
		if got := unpack(want.pack()); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}
