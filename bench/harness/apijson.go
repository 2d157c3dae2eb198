package main

import (
	"archive/tar"
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"geokde/bench/workload"
)

// apiJSON is tweets as the API v1.1 gave them. The sample is small, so each copy of it gets other real posts.
func (l *lab) apiJSON() string {
	if l.data == "" {
		return l.workload(topical, l.scaled(500_000), "v1.1")
	}
	copies := l.scaled(20)
	return l.written(fmt.Sprintf("stream-grab-%d.json", copies), func(w io.Writer) error {
		sample, err := readGrab(filepath.Join(l.data, "dumps", "stream-grab.tar"))
		if posts := l.load("mixed-dump"); l.check(err) {
			return refill(w, sample, copies, posts)
		}
		return nil
	})
}

// onJSON counts the unpacked bytes.
func (l *lab) onJSON(j job) side {
	return side{job: j, amount: float64(l.size(l.apiJSON())) / 1e6, unit: "MB"}
}

// readGrab unpacks a tar of bzip2 files, as the Internet Archive keeps the stream.
func readGrab(path string) (string, error) {
	var text strings.Builder
	err := withFile(path, func(file *os.File) (err error) {
		for archive := tar.NewReader(file); err == nil; {
			if _, err = archive.Next(); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				_, err = io.Copy(&text, bzip2.NewReader(archive))
			}
		}
		return err
	})
	return text.String(), err
}

// evidence matches the key and the value of a tweet's text, profile or language. A hashtag's "text" opens its object.
var evidence = regexp.MustCompile(`(,"text"|"full_text"|"location"|"lang"):("(?:[^"\\]|\\.)*"|null)`)

// refill writes copies of lines of JSON, and gives each tweet the text, profile and language of the next post.
func refill(out io.Writer, sample string, copies int, posts []workload.Post) error {
	var matches [][][]int
	for record := range strings.Lines(sample) {
		matches = append(matches, evidence.FindAllStringSubmatchIndex(record, -1))
	}
	w, used := bufio.NewWriter(out), 0
	for range copies {
		i := 0
		for record := range strings.Lines(sample) {
			post, from := posts[used%len(posts)], 0
			for _, m := range matches[i] {
				value := post.Text
				switch record[m[2]:m[3]] {
				case `"location"`:
					value = post.Location
				case `"lang"`:
					value = post.Lang
				}
				_, _ = w.WriteString(record[from:m[4]] + apiString(value)) // Flush repeats the error
				from = m[5]
			}
			_, _ = w.WriteString(record[from:])
			used, i = used+min(1, len(matches[i])), i+1
		}
	}
	return w.Flush()
}

// apiString escapes as the API does: slashes, and all that is not ASCII.
func apiString(s string) string {
	if s == "" {
		return "null"
	}
	text := []byte{'"'}
	for _, unit := range utf16.Encode([]rune(s)) {
		switch {
		case unit < ' ' || unit > '~':
			text = fmt.Appendf(text, `\u%04x`, unit)
		case unit == '"' || unit == '\\' || unit == '/':
			text = append(text, '\\', byte(unit))
		default:
			text = append(text, byte(unit))
		}
	}
	return string(append(text, '"'))
}
