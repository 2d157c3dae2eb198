// Command release builds the release archives. From the top of the repository:
//
//	go run ./cmd/release VERSION
//
// It writes one archive per platform, and their checksums, to dist/.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"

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
	if len(os.Args) != 2 || !validVersion.MatchString(os.Args[1]) {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/release VERSION (such as v1.2.0)")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := release(ctx, os.Args[1], platforms, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, version string, targets []platform, log io.Writer) error {
	var documents []member
	for _, name := range []string{"README.md", "LICENSE", "CREDITS.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("%w; run this from the top of the repository", err)
		}
		documents = append(documents, member{name, 0o644, data})
	}
	others, err := licences(ctx)
	if err != nil {
		return err
	}
	documents = append(documents, others)
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}

	var checksums []byte
	for _, target := range targets {
		binary, err := build(ctx, version, target)
		if err != nil {
			return err
		}
		pack, extension := tarGz, ".tar.gz"
		if target.os == "windows" {
			pack, extension = zipped, ".zip"
		}
		folder := fmt.Sprintf("%s_%s_%s_%s", program, version, target.os, target.arch)
		archive, err := pack(folder, append([]member{binary}, documents...))
		if err != nil {
			return err
		}
		if err := save(folder+extension, archive, log); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), folder+extension)
	}
	return save(fmt.Sprintf("%s_%s_checksums.txt", program, version), checksums, log)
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

func save(name string, data []byte, log io.Writer) error {
	path := filepath.Join(dist, name)
	err := atomicfile.Write(path, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
	if err == nil {
		_, err = fmt.Fprintln(log, path)
	}
	return err
}
