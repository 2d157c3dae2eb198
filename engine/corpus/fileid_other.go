//go:build !unix

package corpus

import (
	"io/fs"
	"path/filepath"
)

// fileID is a file's absolute path, without links.
type fileID string

func identify(path string, _ fs.FileInfo) fileID {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return fileID(path)
}
