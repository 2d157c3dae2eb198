// Package atomicfile writes files that appear whole or not at all.
//
// Bytes go to a hidden temporary file beside the target, which is synced and
// then renamed over it. A symbolic link is followed and stays a link. Devices,
// FIFOs and descriptors such as /dev/stdout are written to, never replaced.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an output under way. Its target is untouched until Commit.
type File struct {
	path   string // as the caller gave it, for messages
	target string // what Commit replaces; empty for a stream
	file   *os.File
	done   bool
	alone  bool // not one of many, so that Commit syncs its folder
}

// Write replaces path with what write puts in f, unless write fails.
// f is empty, seekable and readable; write must not close it.
func Write(path string, write func(f *os.File) error) error {
	out, err := Create(path)
	if err != nil {
		return err
	}
	defer out.Discard()
	if out.target == "" {
		err = spool(out, write)
	} else {
		err = write(out.file)
	}
	if err != nil {
		return out.explain(err)
	}
	return out.Commit()
}

// spool gives write a seekable file, although out is a stream.
func spool(out *File, write func(f *os.File) error) error {
	Sweep(os.TempDir())
	temp, err := createTemp(os.TempDir()+string(filepath.Separator), 0o600)
	if err != nil {
		return err
	}
	defer removeTemp(temp)
	if err := write(temp); err != nil {
		return err
	}
	if _, err := temp.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = io.Copy(out.file, temp)
	return err
}

// Create starts an output and sweeps its folder. Defer Discard, and end with Commit.
func Create(path string) (*File, error) {
	f, err := CreateAmongMany(path)
	if err == nil && f.target != "" {
		f.alone = true
		dir, _ := filepath.Split(f.target)
		Sweep(dir)
	}
	return f, err
}

// CreateAmongMany is Create for callers that fill one folder with many files, and call Sweep and SyncFolder once.
func CreateAmongMany(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, cannotWrite(path, err)
	}
	return f, nil
}

func (f *File) open() error {
	target, err := follow(f.path)
	if err != nil {
		return err
	}
	if fd, ok := descriptor(target); ok {
		f.file, err = duplicate(fd, f.path)
		return err
	}
	dir, _ := filepath.Split(target)
	earlier, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.target = target
		f.file, err = createTemp(dir, 0o666)
	case err != nil:
	case earlier.IsDir():
		err = errors.New("it is a folder; name a file")
	case !earlier.Mode().IsRegular():
		f.file, err = os.OpenFile(target, os.O_WRONLY, 0)
	case writeProtected(target):
		err = fs.ErrPermission
	default:
		f.target = target
		if f.file, err = createTemp(dir, 0o600); err == nil {
			inherit(f.file, earlier)
		}
	}
	return err
}

// writeProtected asks what a rename would not: whether the file itself may be changed.
func writeProtected(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = f.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// Write appends to the output, unbuffered.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.explain(err)
}

// Commit puts the output on disk, under its final name.
func (f *File) Commit() error {
	if f.done {
		return cannotWrite(f.path, fs.ErrClosed)
	}
	if f.target != "" {
		// The file stays open, and so locked, until it has left its temporary name.
		err := f.file.Sync()
		if err == nil {
			err = os.Rename(f.file.Name(), f.target)
		}
		if err != nil {
			f.Discard()
			return cannotWrite(f.path, err)
		}
		if dir, _ := filepath.Split(f.target); f.alone {
			SyncFolder(dir + ".")
		}
	}
	f.done = true
	return f.explain(f.file.Close())
}

// Discard abandons the output. After Commit it does nothing.
func (f *File) Discard() {
	switch {
	case f.done:
	case f.target == "":
		_ = f.file.Close()
	default:
		removeTemp(f.file)
	}
	f.done = true
}

// SyncFolder hastens a rename to disk. Not every system can, and the file is whole either way.
func SyncFolder(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}

// explain names the user's path in errors about the temporary file.
func (f *File) explain(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == f.file.Name() {
		return cannotWrite(f.path, e)
	}
	return err
}

func cannotWrite(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: %w; create its folder first", path, err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
