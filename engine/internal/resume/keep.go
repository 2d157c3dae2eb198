package resume

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"geokde/format/atomicfile"
)

// Keep returns the bytes stored in the output folder under name, if they are whole and were stored
// with the same key. Otherwise it stores what compute returns, and creates the folder if need be.
func Keep(path, name, key string, compute func() ([]byte, error)) ([]byte, error) {
	file := filepath.Join(path, recordFolder, name+".kept")
	stored, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, cannotUse(path, err)
	}
	if len(stored) >= sha256.Size && bytes.Equal(stored, seal(key, stored[sha256.Size:])) {
		return stored[sha256.Size:], nil
	}
	data, err := compute()
	if err != nil {
		return nil, err
	}
	if _, err := makeFolder(path); err != nil {
		return nil, cannotUse(path, err)
	}
	return data, atomicfile.Write(file, func(f *os.File) error {
		_, err := f.Write(seal(key, data))
		return err
	})
}

// seal puts before data a checksum of it and of its key.
func seal(key string, data []byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%s", key, data))
	return slices.Concat(sum[:], data)
}

func cannotUse(path string, err error) error {
	return fmt.Errorf("cannot use %s as the output folder: %w", path, err)
}
