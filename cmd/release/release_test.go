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
		"go.mod":                                 {Data: []byte("module standin\n")},
		"cmd/geokde/main.go":                     {Data: []byte("package main\n\nvar version string\n\nfunc main() { print(version) }\n")},
		"cmd/python/geokde/__init__.py":          {Data: []byte("# the package")},
		"cmd/python/geokde/py.typed":             {},
		"cmd/python/geokde/__pycache__/left.pyc": {},
		"README.md":                              {Data: []byte("README.md")},
		"LICENSE":                                {Data: []byte("LICENSE")},
		"CREDITS.md":                             {Data: []byte("CREDITS.md")},
	}))
}

func unpack(t *testing.T, name string, data []byte) fs.FS {
	if !strings.HasSuffix(name, ".tar.gz") {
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
	nativeWheel := "geokde-1.2.0-py3-none-" + wheelPlatforms[platform{runtime.GOOS, runtime.GOARCH}] + ".whl"
	for i, name := range []string{native + ".tar.gz", nativeWheel, "geokde_v1.2.0_windows_amd64.zip", "geokde-1.2.0-py3-none-win_amd64.whl"} {
		data, err := os.ReadFile("dist/" + name)
		must(t, err)
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
		must(t, os.CopyFS([]string{"unpacked", "site", "unpacked", "windows"}[i], unpack(t, name, data)))
	}
	for path, want := range map[string]string{
		"dist/geokde_v1.2.0_checksums.txt":                checksums,
		"unpacked/" + native + "/README.md":               "README.md",
		"unpacked/" + native + "/LICENSE":                 "LICENSE",
		"unpacked/geokde_v1.2.0_windows_amd64/CREDITS.md": "CREDITS.md",
		"unpacked/geokde_v1.2.0_windows_amd64/geokde.exe": "MZ",
		"windows/geokde/bin/geokde.exe":                   "MZ",
		"site/geokde/__init__.py":                         "# the package",
		"site/geokde/py.typed":                            "",
		"site/geokde-1.2.0.dist-info/licenses/LICENSE":    "LICENSE",
		"site/geokde-1.2.0.dist-info/RECORD":              "geokde/__init__.py,sha256=01ohU-lu_GY2hZ5sKTYQ0_T3oUbMfegPsTI6eViLJYY,13\ngeokde/py.typed,",
	} {
		if got, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(got, []byte(want)) {
			t.Errorf("%s does not start with %q: %v", path, want, err)
		}
	}
	for _, path := range []string{"unpacked/" + native + "/geokde", "site/geokde/bin/geokde"} {
		if got, err := exec.CommandContext(t.Context(), path).CombinedOutput(); err != nil || string(got) != "v1.2.0" {
			t.Errorf("%s printed %q, %v", path, got, err)
		}
	}
}

func TestPythonVersion(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.0": "1.2.0", "1.2": "1.2", "v2": "2", "v1.2.0-rc.1": "1.2.0rc1", "v1.2.0-beta2": "1.2.0b2",
		"v1.2.0-3-gAB12cd": "1.2.0+3.gab12cd", "v1.2.0-rc1-3-gab12cd": "1.2.0rc1+3.gab12cd", "v1.2.0-a1b2c3": "1.2.0+a1b2c3",
		"1234567": "0+1234567", "12ab567": "0+12ab567", "nightly--build_": "0+nightly.build",
	} {
		if got := pythonVersion(version); got != want {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

func TestEveryPlatformHasAWheel(t *testing.T) {
	for _, target := range platforms {
		if wheelPlatforms[target] == "" {
			t.Errorf("%v has no tag", target)
		}
	}
}

func TestReleaseNeedsItsDocuments(t *testing.T) {
	standIn(t)
	must(t, os.Remove("CREDITS.md"))
	if err := release(t.Context(), "v1", platforms, io.Discard); err == nil || !strings.Contains(err.Error(), "CREDITS.md") {
		t.Fatalf("got %v", err)
	}
}
