package resume

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	nameMark     = ".located-"
	hashBytes    = 8
	maxStemBytes = 120
)

// outputName depends on the input's own path alone, so no other input,
// present or added later, and no shard can change it.
func outputName(path string) string {
	hash := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%s%s%x", stem(filepath.Base(path)), nameMark, hash[:hashBytes])
}

func isOutputName(name string) bool {
	at := strings.LastIndex(name, nameMark)
	if at < 0 {
		return false
	}
	hash, _, ok := strings.Cut(name[at+len(nameMark):], ".")
	return ok && len(hash) == 2*hashBytes && strings.Trim(hash, "0123456789abcdef") == ""
}

// stem is a file's name without extensions such as .json.gz, and without what
// trips readers: Spark skips a leading dot or underscore, and globs take brackets.
func stem(name string) string {
	for range 2 {
		if extension := filepath.Ext(name); len(extension) > 1 && extension != name && unicode.IsLetter(rune(extension[1])) {
			name = strings.TrimSuffix(name, extension)
		}
	}
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
	name = strings.TrimLeft(name, "._-")
	if name == "" {
		return "input"
	}
	return strings.ToValidUTF8(name[:min(len(name), maxStemBytes)], "")
}
