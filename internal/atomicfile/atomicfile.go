// Package atomicfile replaces a file so that readers, and a crash, see either
// all the old content or all the new. It exists because renameio does not build
// on Windows, and neither it nor its peers follow a symbolic link.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is new content that has not yet taken its place.
type File struct {
	file *os.File
	// path is where it is going, or "" if the file is the target itself.
	path string
	done bool
}

// Create starts the replacement of the file at path, which need not exist. The
// file keeps its permissions, and a symbolic link keeps pointing at it. What is
// no regular file, such as /dev/null or a pipe, is written to directly.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !old.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &File{file: file}, err
	default:
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	// os.CreateTemp would ignore the umask, and make a site's files private.
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".sheaf-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &fs.PathError{Op: "create", Path: path, Err: pathErr.Err}
	}
	f := &File{file: file, path: path}
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			f.Discard()
			return nil, err
		}
	}
	return f, nil
}

func (f *File) Write(p []byte) (int, error) { return f.file.Write(p) }

// Commit puts the content in its place.
func (f *File) Commit() error {
	defer f.Discard()
	if f.path == "" {
		return f.file.Close()
	}
	if err := errors.Join(f.file.Sync(), f.file.Close()); err != nil {
		return err
	}
	err := os.Rename(f.file.Name(), f.path)
	f.done = err == nil
	return err
}

// Discard leaves the old file as it is. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close() // the content is being thrown away
	if f.path != "" && !f.done {
		_ = os.Remove(f.file.Name())
	}
	f.done = true
}

// Write replaces the file at path with what write writes, unless that fails.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
