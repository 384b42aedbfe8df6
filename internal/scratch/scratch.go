// Package scratch is temporary files, for what may not fit in memory.
package scratch

import "os"

// A File is gone once it is closed.
type File struct{ *os.File }

// New returns an empty file in the system's temporary directory.
func New() (*File, error) {
	file, err := os.CreateTemp("", "sheaf-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // at once where the system allows, so that a crash leaves nothing
	return &File{file}, nil
}

// Close removes the file. It does nothing to a nil one.
func (f *File) Close() {
	if f != nil {
		_ = f.File.Close()
		_ = os.Remove(f.Name()) // it is usually gone already
	}
}
