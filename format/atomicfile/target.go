package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrOverwritesInput is the error of CheckDistinct.
var ErrOverwritesInput = errors.New("an output must not overwrite what is being read")

// CheckDistinct fails if output is the same file as one of the inputs, by any
// name or link. "-" is standard output or standard input, wherever redirected.
func CheckDistinct(output string, inputs ...string) error {
	out, err := statOr(output, os.Stdout)
	if err == nil && out.Mode().IsRegular() {
		for _, input := range inputs {
			if in, err := statOr(input, os.Stdin); err == nil && os.SameFile(in, out) {
				return fmt.Errorf("%w: %s is the same file as %s; choose another output",
					ErrOverwritesInput, nameOr(output, "standard output"), nameOr(input, "standard input"))
			}
		}
	}
	return nil
}

func statOr(path string, standard *os.File) (fs.FileInfo, error) {
	if path == "-" {
		return standard.Stat()
	}
	return os.Stat(path)
}

func nameOr(path, standard string) string {
	if path == "-" {
		return standard
	}
	return path
}

// follow resolves the last element of path, through links that may dangle.
// It never cleans a path: ".." after a linked folder is for the system to resolve.
func follow(path string) (string, error) {
	if path == "" {
		return "", errors.New("the file name is empty")
	}
	for range 40 {
		if _, ok := descriptor(path); ok || !isLink(path) {
			return path, nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path)
			next = dir + next
		}
		path = next
	}
	return "", errors.New("its symbolic links form a loop")
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
