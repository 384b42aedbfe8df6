package app_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestMarksAsPeopleSaveThem(t *testing.T) {
	var clean string
	for i := range 6 { // sorted by date, so that the feeds alternate
		clean += fmt.Sprintf(`{"feed": {"url": "https://example.org/%d"}, "entry": {"id": "%d", "title": "Thé"}, "starred": %t}`+"\n", i%2, i, i < 4)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	db := storetest.Open(t, storetest.SQLite(t))
	for name, text := range map[string]string{"clean": clean, "PowerShell": utf16, "Mac": strings.ReplaceAll(clean, "\n", "\r"), "Notepad": "\ufeff" + strings.TrimSpace(clean)} {
		account, err := db.CreateAccount(t.Context(), store.Account{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		user := app.New(db, fetch.New(fetch.Options{Offline: true})).As(account)
		report, err := user.ImportMarks(t.Context(), strings.NewReader(text))
		if err != nil || report.Added != 2 || report.Entries != 6 {
			t.Fatalf("%s: %+v, %v", name, report, err)
		}
		starred, err := user.Items(t.Context(), store.Query{Filter: store.Filter{Starred: new(true)}})
		if err != nil || len(starred.Items) != 4 || starred.Items[0].Title != "Thé" {
			t.Errorf("%s: %+v, %v", name, starred.Items, err)
		}
	}
}

func TestAFileOfMarksWithABadLineAddsNothing(t *testing.T) {
	const line = `{"feed": {"url": "https://example.org/"}, "entry": {"id": "1", "title": "%s"}, "tags": [%q]}` + "\n"
	db := storetest.Open(t, storetest.SQLite(t))
	user, err := app.New(db, fetch.New(fetch.Options{Offline: true})).SetUp(t.Context(), "", "")
	if err != nil {
		t.Fatal(err)
	}
	long := fmt.Sprintf(line, strings.Repeat(" ", 9<<20), "kept") // more than is gathered for a commit
	for _, bad := range []string{"{}", fmt.Sprintf(line, "Tea", "no, commas")} {
		if _, err := user.ImportMarks(t.Context(), strings.NewReader(long+bad)); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: %v", bad, err)
		}
		if n, err := user.SubscriptionCount(t.Context()); n != 0 || err != nil {
			t.Errorf("%s leaves %d subscriptions, %v", bad, n, err)
		}
	}
}

func TestPackedImportsAreBounded(t *testing.T) {
	// Gzip members may follow each other, so a MiB is packed once and repeated.
	packed := func(start, filler string, mib int, end string) *bytes.Reader {
		member := func(text string) []byte {
			var out bytes.Buffer
			z := gzip.NewWriter(&out)
			if _, err := z.Write([]byte(text)); errors.Join(err, z.Close()) != nil {
				t.Fatal("cannot pack")
			}
			return out.Bytes()
		}
		return bytes.NewReader(bytes.Join([][]byte{member(start), bytes.Repeat(member(filler), mib), member(end)}, nil))
	}
	db := storetest.Open(t, storetest.SQLite(t))
	account, err := db.CreateAccount(t.Context(), store.Account{Name: "desk"})
	if err != nil {
		t.Fatal(err)
	}
	user := app.New(db, fetch.New(fetch.Options{Offline: true})).As(account)
	letters := strings.Repeat("x", 1<<20)
	list := func(mib int) (app.ImportReport, error) {
		return user.ImportList(t.Context(), packed(`<opml><body><outline xmlUrl="https://example.org/feed"/>`, "<!--"+letters+"-->", mib, "</body></opml>"))
	}
	if report, err := list(65); !errors.Is(err, feed.ErrDecompressed) || report.Added != 0 {
		t.Errorf("a list of 65 MiB: %+v, %v", report, err)
	}
	if report, err := list(63); err != nil || report.Added != 1 {
		t.Errorf("a list of 63 MiB: %+v, %v", report, err)
	}
	if _, err := user.ImportMarks(t.Context(), packed("{", letters, 65, "}")); err == nil || !strings.Contains(err.Error(), "line 1 is longer than 64 MiB") {
		t.Errorf("a line of 65 MiB: %v", err)
	}
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := user.ImportMarks(over, packed("", strings.Repeat("\n", 1<<20), 2, "{")); !errors.Is(err, context.Canceled) {
		t.Errorf("blank lines after the request's time: %v", err)
	}
}
