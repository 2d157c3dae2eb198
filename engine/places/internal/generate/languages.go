package main

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

var (
	annotation = regexp.MustCompile(`<annotation cp="[^"]*">([^<]*)<`)
	wordOf     = regexp.MustCompile(`[\pL\pM][\pL\pM\x{200c}]*`)
)

// everydayWords returns the words of a language's keywords for emoji, as often as they occur. Some languages have none.
func everydayWords(from sources, language string) ([]string, error) {
	content, err := os.ReadFile(from.cldr("annotations", strings.Replace(language, "tl", "fil", 1)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var words []string
	for _, match := range annotation.FindAllStringSubmatch(string(content), -1) {
		for _, word := range wordOf.FindAllString(match[1], -1) {
			if lower := strings.ToLower(word); lower == word || language == "de" {
				words = append(words, lower)
			}
		}
	}
	return words, err
}
