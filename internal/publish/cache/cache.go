// Package cache keeps between runs what took work to find out. A key is a hash
// of all that its value depends on, so a value is never stale, and a cache that
// is lost, damaged or cannot be written costs only time.
package cache

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// keptFor is how long a table stays after it was last written.
const keptFor = 30 * 24 * time.Hour

// A Cache is the tables of one site.
type Cache struct {
	// Sums holds the hashes of input files, by their stamps.
	Sums Table
	// Contents holds what pages say, by their addresses and hashes.
	Contents Table
	// Outputs holds the hashes of documents, by what they are made from.
	Outputs Table
}

// Open returns the cache in a folder for the site of a name. With no folder it
// is empty, and stays so.
func Open(folder, site string) *Cache {
	c := new(Cache)
	program, err := os.Executable()
	if err != nil || folder == "" {
		return c
	}
	build, err := os.Stat(program)
	if err != nil {
		return c
	}
	for ending, t := range c.tables() {
		t.file = filepath.Join(folder, fmt.Sprintf("%016x.%s", xxhash.Sum64String(site), ending))
		t.seed = uint64(build.ModTime().UnixNano() ^ build.Size()) // another program may come to other values
	}
	return c
}

func (c *Cache) tables() map[string]*Table {
	return map[string]*Table{"sums": &c.Sums, "contents": &c.Contents, "outputs": &c.Outputs}
}

// Save writes the tables that have gained anything, and removes those of sites
// that are no longer published.
func (c *Cache) Save() {
	if c.Sums.file == "" {
		return
	}
	for ending, t := range c.tables() {
		if t.gained {
			_ = t.save() // the next run does without
		}
		others, _ := filepath.Glob(filepath.Join(filepath.Dir(t.file), "*."+ending))
		for _, file := range others {
			if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > keptFor {
				_ = os.Remove(file)
			}
		}
	}
}

// A Table maps keys to values, for any number of goroutines. It is read when
// first asked, and only the entries that a run has used outlive it.
type Table struct {
	file string
	seed uint64

	once sync.Once
	old  map[uint64]string

	mu     sync.Mutex
	used   []entry
	gained bool
}

type entry struct {
	key   uint64
	value string
}

// Get returns a value that an earlier run put.
func (t *Table) Get(key uint64) (value string, found bool) {
	t.once.Do(t.load)
	if value, found = t.old[key]; found {
		t.keep(entry{key, value}, false)
	}
	return value, found
}

// Put keeps a value for later runs.
func (t *Table) Put(key uint64, value string) { t.keep(entry{key, value}, true) }

// GetSum is [Table.Get] for a value that is a hash.
func (t *Table) GetSum(key uint64) (sum uint64, found bool) {
	value, found := t.Get(key)
	if len(value) != 8 {
		return 0, false
	}
	return number(value), found
}

// PutSum is [Table.Put] for a value that is a hash.
func (t *Table) PutSum(key, sum uint64) {
	t.Put(key, string(binary.LittleEndian.AppendUint64(nil, sum)))
}

func (t *Table) keep(e entry, isNew bool) {
	if t.file != "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.used, t.gained = append(t.used, e), t.gained || isNew
	}
}

// The file is each entry's key, length and value, and then a seeded hash of all that.
func (t *Table) save() error {
	if err := os.MkdirAll(filepath.Dir(t.file), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(t.file, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := xxhash.NewWithSeed(t.seed)
	w := bufio.NewWriterSize(io.MultiWriter(file, hash), 1<<16)
	for _, e := range t.used {
		head := binary.LittleEndian.AppendUint64(w.AvailableBuffer(), e.key)
		_, _ = w.Write(binary.LittleEndian.AppendUint64(head, uint64(len(e.value)))) // Flush reports a failure
		_, _ = w.WriteString(e.value)
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return binary.Write(file, binary.LittleEndian, hash.Sum64())
}

func (t *Table) load() {
	file, err := os.Open(t.file)
	if err != nil {
		return
	}
	defer file.Close()
	var all strings.Builder // of which the values are parts
	if info, err := file.Stat(); err == nil {
		all.Grow(int(info.Size()))
	}
	if _, err := io.Copy(&all, file); err != nil || all.Len() < 8 {
		return
	}
	rest, sum := all.String()[:all.Len()-8], number(all.String()[all.Len()-8:])
	hash := xxhash.NewWithSeed(t.seed)
	if _, _ = hash.WriteString(rest); hash.Sum64() != sum {
		return
	}
	t.old = map[uint64]string{}
	for rest != "" {
		end := 16 + number(rest[8:])
		t.old[number(rest)], rest = rest[16:end], rest[end:]
	}
}

func number(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }
