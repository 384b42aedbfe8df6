package store

import (
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func TestPingsAreMatchedByIndex(t *testing.T) {
	t.Parallel()
	hosts, addresses := spellings("https://example.org/feed")
	for name, config := range map[string]func(*testing.T) Config{
		"sqlite":   func(t *testing.T) Config { return Config{Dir: t.TempDir()} },
		"postgres": func(t *testing.T) Config { return Config{URL: testenv.Database(t)} },
	} {
		t.Run(name, func(t *testing.T) {
			s, err := Open(t.Context(), config(t))
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			for query, tt := range map[string]struct {
				args  row
				index string
			}{
				selectByAddress: {row{Never(), maxPinged, hosts, addresses}, "sources_address"},
				selectBySite:    {row{Never(), maxPinged, addresses}, "sources_site"},
				selectByHost:    {row{maxPinged, hosts}, "sources_address"},
			} {
				explain, fields := "EXPLAIN ", func(step *string) row { return row{step} }
				if name == "sqlite" {
					explain, fields = "EXPLAIN QUERY PLAN ", func(step *string) row { return row{new(int), new(int), new(int), step} }
				}
				steps, err := list(s.read(t.Context()), fields, explain+query, tt.args...)
				if plan := strings.Join(steps, "\n"); err != nil || !strings.Contains(plan, tt.index) || strings.Contains(plan, "SCAN o") {
					t.Errorf("%s\nis planned as\n%s\n%v", query, plan, err)
				}
			}
		})
	}
}
