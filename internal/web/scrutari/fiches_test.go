package scrutari

import (
	"errors"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/portal"
)

func TestTooManyFichesAreRefusedUnread(t *testing.T) {
	if _, err := new(call).fiches(make([]*portal.Record, maxFiches+1), nil); !errors.Is(err, fault.Invalid) {
		t.Error(err)
	}
}
