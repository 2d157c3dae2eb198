package main

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/sync/errgroup"
)

// codecs are named for their tools, and decoded by the libraries that geokde uses.
var codecs = map[string]func(io.Reader) (io.Reader, error){
	"gzip": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"zstd": func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
	},
	"xz":    func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) },
	"bzip2": func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
}

// decompress is the subcommand CODEC FILE..., which decodes the files in parallel and does nothing else.
func decompress(_ context.Context, args []string) error {
	if len(args) < 2 || codecs[args[0]] == nil {
		return errors.New("give gzip, zstd, xz or bzip2, and files")
	}
	var group errgroup.Group
	for _, path := range args[1:] {
		group.Go(func() error {
			return withFile(path, func(file *os.File) error {
				decoded, err := codecs[args[0]](bufio.NewReaderSize(file, 64<<10))
				if err == nil {
					_, err = io.Copy(io.Discard, decoded)
				}
				return err
			})
		})
	}
	return group.Wait()
}

func withFile(path string, use func(*os.File) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// compressed has the system's tool compress a file at its default level, as users' files are.
func (l *lab) compressed(path, tool string) string {
	return l.written(filepath.Base(path)+"."+tool, func(w io.Writer) error {
		l.run(job{args: []string{tool, "-c", path}, stdout: w, cores: allCores})
		return nil
	})
}

// oneFile is a folder seen with only one of its files.
type oneFile struct {
	fs.FS
	name string
}

func (f oneFile) ReadDir(string) ([]fs.DirEntry, error) {
	info, err := fs.Stat(f.FS, f.name)
	return []fs.DirEntry{fs.FileInfoToDirEntry(info)}, err
}

// archived puts a file into a "tar" or a "zip".
func (l *lab) archived(path, kind string) string {
	return l.written(filepath.Base(path)+"."+kind, func(w io.Writer) error {
		var archive interface {
			AddFS(fs.FS) error
			io.Closer
		} = tar.NewWriter(w)
		if kind == "zip" {
			archive = zip.NewWriter(w)
		}
		return cmp.Or(archive.AddFS(oneFile{os.DirFS(filepath.Dir(path)), filepath.Base(path)}), archive.Close())
	})
}

// apiJSON is 35 MB of tweets as the API v1.1 gave them: three minutes of the Internet Archive's stream grab.
func (l *lab) apiJSON() string {
	if l.data == "" {
		return l.workload(profiles, l.scaled(30_000), "v1.1")
	}
	return l.written("stream-grab.json", func(w io.Writer) error {
		return withFile(filepath.Join(l.data, "dumps", "stream-grab.tar"), func(file *os.File) (err error) {
			for archive := tar.NewReader(file); err == nil; {
				if _, err = archive.Next(); errors.Is(err, io.EOF) {
					return nil
				} else if err == nil {
					_, err = io.Copy(w, bzip2.NewReader(archive))
				}
			}
			return err
		})
	})
}
