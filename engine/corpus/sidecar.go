package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/corpus/internal/unpack"
	"geokde/engine/internal/frame"
	"geokde/engine/internal/jsonscan"
)

// academictwitteR saves each page of API v2 as data_ID.json, with its includes in users_ID.json.

// errCompanion is why a file that belongs to another is skipped. That is worth no warning.
const errCompanion = foreignError("it only accompanies the files that hold the posts; give its folder instead")

// sibling takes the name of a part of a page, and returns that of another part.
func sibling(name, part, other string) (_ string, ok bool) {
	folder, base := filepath.Split(name)
	rest, isPart := strings.CutPrefix(base, part)
	id, _, isJSON := strings.Cut(rest, ".json")
	return folder + other + rest, isPart && isJSON && id != "" && strings.Trim(id, "0123456789") == ""
}

// companion says why s is not read by itself, if it is one of the files that go with a page.
func (s *source) companion(sample []byte) error {
	if _, rest, _ := bytes.Cut(sample, []byte("\n")); s.several && baseName(s.name) == "query" {
		start, _ := frame.Line(rest)
		if _, _, err := timestamp.Parse(start, nil, 0); err == nil {
			return errCompanion
		}
	}
	for _, part := range [...]string{"users_", "errors_"} {
		data, ok := sibling(s.name, part, "data_")
		if !ok || part == "users_" && !bytes.HasPrefix(bytes.TrimLeft(sample, "{ \r\n\t"), []byte(`"`)) {
			continue
		}
		if finder, ok := s.parent.members.(unpack.Finder); ok {
			if _, found := finder.Find(data); found {
				return errCompanion
			}
		} else if part == "users_" && bytes.Contains(sample, []byte(`"users"`)) {
			return foreignError("its profiles cannot be joined to the posts inside a tar file; unpack that first")
		}
	}
	return nil
}

// sidecar returns the includes that go with s, if it is a page of posts and has any.
func (s *source) sidecar() ([]byte, error) {
	name, isPage := sibling(s.name, "data_", "users_")
	finder, canFind := s.parent.members.(unpack.Finder)
	if !isPage || !canFind {
		return nil, nil
	}
	entry, found := finder.Find(name)
	if !found {
		return nil, nil
	}
	data, err := readObject(entry)
	if err != nil {
		return nil, fmt.Errorf("its profiles are in %s, which cannot be read: %w", name, err)
	}
	return data, nil
}

// readObject reads a file that holds one JSON object. It returns nil for a file that holds a list.
func readObject(entry unpack.Entry) ([]byte, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content.Text(nil, sampleSize), frame.MaxRecord))
	if data = bytes.TrimSpace(data); err != nil || bytes.HasPrefix(data, []byte("[")) {
		return nil, err
	}
	var scanner jsonscan.Scanner
	if scanner.Reset(data); scanner.Skip(0) != len(data) || !utf8.Valid(data) {
		return nil, errors.New("it is not one whole JSON object in UTF-8")
	}
	return data, nil
}
