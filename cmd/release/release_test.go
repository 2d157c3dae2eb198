package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func standIn(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", fstest.MapFS{
		"go.mod":             {Data: []byte("module standin\n")},
		"cmd/geokde/main.go": {Data: []byte("package main\n\nvar version string\n\nfunc main() { print(version) }\n")},
		"README.md":          {Data: []byte("README.md")},
		"LICENSE":            {Data: []byte("LICENSE")},
		"CREDITS.md":         {Data: []byte("CREDITS.md")},
	}))
}

func unpack(t *testing.T, name string, data []byte) fs.FS {
	if strings.HasSuffix(name, ".zip") {
		files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		return files
	}
	plain, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	files := fstest.MapFS{}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		data, err := io.ReadAll(archive)
		must(t, err)
		files[header.Name] = &fstest.MapFile{Data: data, Mode: header.FileInfo().Mode()}
	}
}

func TestRelease(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds and runs a Unix program")
	}
	standIn(t)
	must(t, release(t.Context(), "v1.2.0", []platform{{runtime.GOOS, runtime.GOARCH}, {"windows", "amd64"}}, io.Discard))

	native := "geokde_v1.2.0_" + runtime.GOOS + "_" + runtime.GOARCH
	var checksums string
	for _, name := range []string{native + ".tar.gz", "geokde_v1.2.0_windows_amd64.zip"} {
		data, err := os.ReadFile("dist/" + name)
		must(t, err)
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
		must(t, os.CopyFS("unpacked", unpack(t, name, data)))
	}
	for path, want := range map[string]string{
		"dist/geokde_v1.2.0_checksums.txt":                checksums,
		"unpacked/" + native + "/README.md":               "README.md",
		"unpacked/" + native + "/LICENSE":                 "LICENSE",
		"unpacked/geokde_v1.2.0_windows_amd64/CREDITS.md": "CREDITS.md",
		"unpacked/geokde_v1.2.0_windows_amd64/geokde.exe": "MZ",
	} {
		if got, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(got, []byte(want)) {
			t.Errorf("%s does not start with %q: %v", path, want, err)
		}
	}
	if got, err := exec.CommandContext(t.Context(), "unpacked/"+native+"/geokde").CombinedOutput(); err != nil || string(got) != "v1.2.0" {
		t.Errorf("the unpacked program printed %q, %v", got, err)
	}
}

func TestReleaseNeedsItsDocuments(t *testing.T) {
	standIn(t)
	must(t, os.Remove("CREDITS.md"))
	if err := release(t.Context(), "v1", platforms, io.Discard); err == nil || !strings.Contains(err.Error(), "CREDITS.md") {
		t.Fatalf("got %v", err)
	}
}
