package engine

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadStopwords reads words that are set apart by line ends, blanks or commas.
// The file is UTF-8, or UTF-16 with a byte-order mark.
func ReadStopwords(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the stopwords: %w; check the path", err)
	}
	if bytes.ContainsAny(text, "\x00\uFFFD") {
		return nil, fmt.Errorf("the stopwords in %s are not UTF-8 text; save the file as UTF-8", path)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), nil
}
