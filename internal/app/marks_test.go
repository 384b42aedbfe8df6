package app_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sheaf-feeds/sheaf/internal/app"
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
