package reader_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func TestEveryRealFeedIsShown(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/feeds"), "*")))
	d := newDesk(t)
	d.follow("", files...)
	client := d.session("admin")
	if listed := strings.Count(client.Get("/sources").Body, `<a href="/feed/`); listed != len(files) {
		t.Errorf("%d of %d feeds are listed", listed, len(files))
	}
	for _, s := range must(d.user.Subscriptions(t.Context(), store.Scope{})) {
		if s.Source.Failure != "" && !strings.Contains(s.Source.Failure, "cut off") { // as a few of them are
			t.Errorf("%s: %s", s.Source.URL, s.Source.Failure)
		}
		newest, _, err := d.user.ItemIDs(t.Context(), store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: s.ID}}, Limit: 1})
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range newest {
			client.Get(fmt.Sprintf("/feed/%d?pane=list", s.ID)).Want(http.StatusOK, fmt.Sprintf(`data-id="%d"`, id))
			client.Get(fmt.Sprintf("/all?pane=entry&entry=%d", id)).Want(http.StatusOK, "</article>")
		}
	}
}
