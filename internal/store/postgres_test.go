package store

import (
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func TestATableSampledMidTransactionIsSampledAgain(t *testing.T) {
	t.Parallel()
	s, err := Open(t.Context(), Config{URL: testenv.Database(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	p := s.dialect.(*postgres)
	err = s.write(t.Context(), func(tx *tx) error {
		defer p.analyzeGrown()
		return tx.exec("INSERT INTO pauses (host, ends_at) SELECT n, n FROM generate_series(1, 10000) AS n")
	})
	if err != nil {
		t.Fatal(err)
	}
	p.analyzeGrown()
	var rows int
	if err := s.read(t.Context()).get("SELECT CAST(reltuples AS BIGINT) FROM pg_class WHERE relname = 'pauses'").scan(&rows); err != nil || rows != 10000 {
		t.Errorf("the planner expects %d rows; %v", rows, err)
	}
}
