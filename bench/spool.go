package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"geokde/engine/corpus"
)

// spool replaces standard input and pipes by copies in the folder, which any process can read again.
func spool(ctx context.Context, files []string, stdin io.Reader, folder string) ([]string, error) {
	for i, path := range files {
		if !readableOnce(path) {
			continue
		}
		files[i] = filepath.Join(folder, fmt.Sprintf("copy-of-input-%d", i+1))
		if err := copyInput(ctx, files[i], path, cmp.Or(stdin, io.Reader(os.Stdin))); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func readableOnce(path string) bool {
	// These names mean another file in another process.
	if path == corpus.Stdin || path == "/dev/stdin" || filepath.Dir(path) == "/dev/fd" {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func copyInput(ctx context.Context, to, from string, stdin io.Reader) error {
	out, err := os.Create(to)
	if err != nil {
		return needsRoom(err)
	}
	// Opening or reading a pipe can block for ever, and Ctrl-C must not wait for it.
	copied := make(chan error, 1)
	go func() { copied <- drain(out, from, stdin) }()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	return errors.Join(err, out.Close())
}

func drain(out io.Writer, from string, in io.Reader) error {
	if from != corpus.Stdin {
		file, err := os.Open(from)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	// Hiding ReadFrom avoids splice, during which out could not be closed.
	if _, err := io.Copy(struct{ io.Writer }{out}, in); err != nil {
		return needsRoom(err)
	}
	return nil
}
