package unpack

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// IsHidden reports whether a member of an archive, or one of its folders there, starts with a dot.
func IsHidden(member string) bool { return strings.Contains("/"+member, "/.") }

// WithoutSecondForms drops the tweets.csv of an account archive from before 2019, which also has every tweet as JSON.
func WithoutSecondForms[T any](files []T, name func(T) string) []T {
	tables := map[string]bool{}
	for _, file := range files {
		if root, _, ok := strings.Cut("/"+filepath.ToSlash(name(file)), "/data/js/tweets/"); ok {
			tables[root+"/tweets.csv"] = true
		}
	}
	return slices.DeleteFunc(files, func(file T) bool { return len(tables) > 0 && tables["/"+filepath.ToSlash(name(file))] })
}

var packedEnding = regexp.MustCompile(`(?i)^(\.tar|\.tgz|\.zip)?(\.gz|\.bz2|\.xz|\.zstd?)?$`)

// unpackedName is the name that unpacking gives to a file, or to the folder of an archive.
func unpackedName(path string) (name string, isArchive bool) {
	for name = path; filepath.Ext(name) != ""; {
		shorter := strings.TrimSuffix(name, filepath.Ext(name))
		ending := packedEnding.FindStringSubmatch(path[len(shorter):])
		if ending == nil {
			break
		}
		name, isArchive = shorter, ending[1] != ""
	}
	return name, isArchive
}

func isPacked(path string) bool { name, _ := unpackedName(path); return name != path }

// WithoutUnpackedCopies keeps one form of what is there both packed and unpacked beside it.
// Names only suggest a copy: every byte has to agree.
func WithoutUnpackedCopies(paths []string) []string {
	if !slices.ContainsFunc(paths, isPacked) || !slices.ContainsFunc(paths, func(path string) bool { _, isArchive := unpackedName(path); return !isArchive }) {
		return paths
	}
	listed, dropped := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if info, err := os.Stat(path); path != Stdin && err == nil && info.Mode().IsRegular() {
			listed[filepath.Clean(path)] = true
		}
	}
	for _, path := range paths {
		path = filepath.Clean(path)
		name, isArchive := unpackedName(path)
		if !listed[path] || name == path || !isArchive && !listed[name] {
			continue
		}
		copies, all := copiesOf(path, name, listed)
		if all {
			copies = []string{path} // the unpacked form is faster to read
		}
		for _, file := range copies {
			dropped[file], listed[file] = true, false
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return dropped[filepath.Clean(path)] })
}

// copiesOf returns the listed files that equal a packed file's content or its members, and whether that is all it holds.
func copiesOf(path, unpacked string, listed map[string]bool) (copies []string, all bool) {
	entry, _ := NewFiles(context.Background(), []string{path}, nil).Next()
	packed, err := entry.Open()
	if err != nil {
		return nil, false
	}
	defer packed.Close()
	if packed.Archive == nil {
		return nil, listed[unpacked] && holdsSame(unpacked, packed)
	}
	for all = true; all || len(copies) > 0; { // a first member without a copy saves reading the rest
		member, ok := packed.Archive.Next()
		if !ok {
			break
		}
		inner := strings.TrimPrefix(member.Name, path)
		if IsHidden(inner) {
			continue
		}
		file := filepath.Join(unpacked, inner)
		if !listed[file] {
			file = filepath.Join(filepath.Dir(path), inner)
		}
		content := new(Content)
		if listed[file] && file != path && member.open(content) == nil && holdsSame(file, content) {
			copies = append(copies, file)
		} else {
			all = false
		}
		content.Close()
	}
	return copies, all && len(copies) > 0
}

func holdsSame(path string, r io.Reader) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	a, b := &Stream{r: file}, &Stream{r: r}
	for {
		piece := a.Peek(compressedBuffer)
		if !bytes.Equal(piece, b.Peek(compressedBuffer)) || errors.Join(a.Err(), b.Err()) != nil {
			return false
		} else if len(piece) == 0 {
			return true
		}
		a.Discard(len(piece))
		b.Discard(len(piece))
	}
}
