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

// Expand replaces each folder by the files under it, sorted by name. Names that start with
// a dot are left out of folders. No paths at all means standard input.
func Expand(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return []string{Stdin}, nil
	}
	var files []string
	for _, path := range paths {
		if path == Stdin {
			if slices.Contains(files, Stdin) {
				return nil, errors.New("standard input can be read only once; give - once")
			}
			files = append(files, path)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("input %s: %w; check the path", path, fs.ErrNotExist)
		case err != nil:
			return nil, fmt.Errorf("cannot read input: %w", err)
		case !info.IsDir():
			files = append(files, path)
			continue
		}
		before := len(files)
		if files, err = appendFolder(files, path, []fs.FileInfo{info}); err != nil {
			return nil, fmt.Errorf("cannot read input: %w", err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("the folder %s holds no files; check the path", path)
		}
	}
	return files, nil
}

// appendFolder follows links, except those back to one of the folders above.
func appendFolder(files []string, folder string, above []fs.FileInfo) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrPermission) && len(above) > 1 {
		return append(files, folder), nil // Read counts it as unreadable
	} else if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil, info.Mode().IsRegular(): // Read counts a dangling link as unreadable
			files = append(files, path)
		case info.IsDir() && !slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
			if files, err = appendFolder(files, path, append(above, info)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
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
