package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geokde/engine/corpus/internal/unpack"
)

// Stdin is the file name that stands for standard input.
const Stdin = unpack.Stdin

// Expand returns the files to read: those of List, with one form of what is there both packed and unpacked.
func Expand(paths []string) ([]string, error) {
	files, err := List(paths)
	return unpack.WithoutUnpackedCopies(unpack.WithoutSecondForms(files, func(file string) string { return file })), err
}

// List replaces each folder by the files under it, sorted by name: all that an output must not overwrite.
// Names that start with a dot are left out of folders. A file is listed once, however many names or links
// lead to it. No paths at all means standard input.
func List(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return []string{Stdin}, nil
	}
	l := listing{seen: map[fileID]bool{}}
	for _, path := range paths {
		if err := l.addInput(path); err != nil {
			return nil, err
		}
	}
	return l.files, nil
}

type listing struct {
	files   []string
	seen    map[fileID]bool
	repeats int // files and folders that were reached again
}

func (l *listing) isNew(path string, info fs.FileInfo) bool {
	id := identify(path, info)
	if l.seen[id] {
		l.repeats++
		return false
	}
	l.seen[id] = true
	return true
}

func (l *listing) addInput(path string) error {
	if path == Stdin {
		if slices.Contains(l.files, Stdin) {
			return errors.New("standard input can be read only once; give - once")
		}
		l.files = append(l.files, path)
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("input %s: %w; check the path", path, fs.ErrNotExist)
	case err != nil:
		return fmt.Errorf("cannot read input: %w", err)
	case !l.isNew(path, info):
		return nil
	case !info.IsDir():
		l.files = append(l.files, path)
		return nil
	}
	files, repeats := len(l.files), l.repeats
	if err := l.addFolder(path); err != nil {
		return fmt.Errorf("cannot read input: %w", err)
	}
	if len(l.files) == files && (files == 0 || l.repeats == repeats) {
		return fmt.Errorf("the folder %s holds no files; check the path", path)
	}
	return nil
}

// addFolder follows links. Read counts a dangling one as unreadable, and so a folder that may not be listed.
func (l *listing) addFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil, info.Mode().IsRegular() && l.isNew(path, info):
			l.files = append(l.files, path)
		case info.IsDir() && l.isNew(path, info):
			if err := l.addFolder(path); errors.Is(err, fs.ErrPermission) {
				l.files = append(l.files, path)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// Shard returns the i-th of n shares of files, for i from 1 to n. Files are dealt out
// in turn, so that the shares of a growing collection stay alike in size.
func Shard(files []string, i, n int) []string {
	var share []string
	for k, file := range files {
		if n > 0 && k%n == i-1 {
			share = append(share, file)
		}
	}
	return share
}
