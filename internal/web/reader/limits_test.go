package reader_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAFormThatCannotBeReadChangesNothing(t *testing.T) {
	d, ctx := newDesk(t), t.Context()
	if err := d.user.PublishAs(ctx, "coast", nil); err != nil {
		t.Fatal(err)
	}
	c, request := d.session("admin"), fmt.Sprint("POST /portal/", must(d.user.FolderTitled(ctx, "coast")).ID)
	c.Do(request, "published=1&name=coast&description="+strings.Repeat("x", 1<<20)).Want(http.StatusRequestEntityTooLarge)
	c.Do(request, "name=coast&published=100%").Want(http.StatusBadRequest, "cannot be read")
	d.Client(t).Get("/p/coast/")
}
