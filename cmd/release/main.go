// Command release builds the files of a release. From the top of the repository:
//
//	go run ./cmd/release VERSION
//
// It writes an archive and a Python wheel per platform, and their checksums, to dist/.
// With -wheel DIR it writes only this machine's wheel, to DIR, and prints its path: pip installs from source that way.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"

	"geokde/format/atomicfile"
)

const (
	program = "geokde"
	dist    = "dist"
)

type platform struct{ os, arch string }

var platforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

// A version goes into file names and a linker flag.
var validVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

func main() {
	wheelFolder := flag.String("wheel", "", "write only this machine's Python wheel, to `DIR`")
	flag.Parse()
	version := flag.Arg(0)
	if flag.NArg() != 1 || !validVersion.MatchString(version) {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/release [-wheel DIR] VERSION (such as v1.2.0)")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *wheelFolder != "" {
		err = releaseWheel(ctx, version, platform{runtime.GOOS, runtime.GOARCH}, *wheelFolder, os.Stdout)
	} else {
		err = release(ctx, version, platforms, os.Stdout)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, version string, targets []platform, log io.Writer) error {
	documents, err := readDocuments(ctx)
	if err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		binary, err := build(ctx, version, target)
		if err != nil {
			return err
		}
		for _, pack := range []packer{packArchive, packWheel} {
			file, err := pack(version, target, binary, documents)
			if err != nil {
				return err
			}
			if err := save(dist, file, log); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(file.data), file.name)
		}
	}
	return save(dist, member{name: fmt.Sprintf("%s_%s_checksums.txt", program, version), data: checksums}, log)
}

func releaseWheel(ctx context.Context, version string, target platform, folder string, log io.Writer) error {
	documents, err := readDocuments(ctx)
	if err != nil {
		return err
	}
	binary, err := build(ctx, version, target)
	if err != nil {
		return err
	}
	wheel, err := packWheel(version, target, binary, documents)
	if err != nil {
		return err
	}
	return save(folder, wheel, log)
}

// readDocuments returns what goes with every copy of the program.
func readDocuments(ctx context.Context) ([]member, error) {
	var documents []member
	for _, name := range []string{"README.md", "LICENSE", "CREDITS.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("%w; run this from the top of the repository", err)
		}
		documents = append(documents, member{name, 0o644, data})
	}
	others, err := licences(ctx)
	return append(documents, others), err
}

func build(ctx context.Context, version string, target platform) (member, error) {
	scratch, err := os.MkdirTemp("", program+"-release-")
	if err != nil {
		return member{}, err
	}
	defer os.RemoveAll(scratch)
	name := program
	if target.os == "windows" {
		name += ".exe"
	}
	path := filepath.Join(scratch, name)
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", path, "./cmd/"+program)
	// The baseline instruction sets, whatever this machine prefers: faster kernels are chosen at run time.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch, "GOAMD64=v1", "GOARM64=v8.0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return member{}, fmt.Errorf("building for %s/%s: %w\n%s", target.os, target.arch, err, output)
	}
	data, err := os.ReadFile(path)
	return member{name, 0o755, data}, err
}

func save(folder string, file member, log io.Writer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	path := filepath.Join(folder, file.name)
	err := atomicfile.Write(path, func(f *os.File) error {
		_, err := f.Write(file.data)
		return err
	})
	if err == nil {
		_, err = fmt.Fprintln(log, path)
	}
	return err
}
