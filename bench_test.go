package sheaf_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// BenchmarkParse is for profiling; the race against gofeed is in bench/parse.
func BenchmarkParse(b *testing.B) { overCorpus(b, sheaf.Parse) }

// BenchmarkValidate is for profiling; its ratio to parsing is in bench/validate.
func BenchmarkValidate(b *testing.B) { overCorpus(b, sheaf.Validate) }

func overCorpus[T any](b *testing.B, read func(io.Reader, ...sheaf.Option) (T, error)) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(b, "corpus/feeds"), "*"))
	if err != nil {
		b.Fatal(err)
	}
	var files [][]byte
	size := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files, size = append(files, data), size+len(data)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, data := range files {
			if _, err := read(bytes.NewReader(data)); err != nil {
				b.Fatal(err)
			}
		}
	}
}
