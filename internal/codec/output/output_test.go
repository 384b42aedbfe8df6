package output

import (
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

func TestAppendDateAgreesWithTime(t *testing.T) {
	for at := time.Date(1, 1, 2, 0, 0, 0, 0, time.FixedZone("", 3600)); at.Year() < 9999; at = at.Add(9973*time.Hour + 61*time.Second) {
		for spelling, layout := range map[schema.Type]string{schema.RFC822Date: "Mon, 02 Jan 2006 15:04:05 GMT", schema.RFC3339Date: time.RFC3339} {
			if got, want := string(AppendDate(nil, spelling, at)), at.UTC().Format(layout); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

// Derived ids must never change, or readers would show old entries as new.
func TestURNIsVersion5(t *testing.T) {
	if got, want := URN("https://example.org/"), "urn:uuid:527dda32-a0de-5105-a042-cb475b5f7d11"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
