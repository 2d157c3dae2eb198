package corpus

import (
	"bytes"
	"regexp"
	"sync"

	"geokde/engine/internal/jsonscan"
)

// listOpening matches a file up to its list, where that is all that it holds and may be of any size:
// the features of GeoJSON, or the messages of a chat that Telegram has exported.
var listOpening = sync.OnceValue(func() *regexp.Regexp {
	const (
		text   = `"(?:[^"\\]|\\.)*"`
		object = `\{(?:[^{}]|\{[^{}]*\})*\}`
		member = text + `\s*:\s*(?:` + text + `|[-\w.]+|\[[^\[\]{}]*\]|` + object + `)\s*,\s*`
	)
	return regexp.MustCompile(`^\s*\{\s*(?:"type"\s*:\s*"FeatureCollection"\s*,\s*(?:` + member + `)*?"features"` +
		`|(?:"name"\s*:\s*(?:null|` + text + `)\s*,\s*)?"type"\s*:\s*"\w+"\s*,\s*"id"\s*:\s*-?\d+\s*,\s*"messages")\s*:\s*`)
})

// listStart returns where such a list starts, or 0.
func listStart(sample []byte) int {
	head := sample[:min(len(sample), 4096)]
	if !bytes.Contains(head, []byte(`"FeatureCollection"`)) && !bytes.Contains(head, []byte(`"messages"`)) {
		return 0
	}
	return len(listOpening().Find(head))
}

// listCutter keeps the end of the object around a list in the same chunk as the last record.
type listCutter struct{ jsonscan.Cutter }

func (c *listCutter) Cut(data []byte) int {
	return c.Cutter.Cut(data[:bytes.LastIndexByte(data, '{')+1])
}

// afterList takes a list's last record, which ends at end, and something other than a record at start. If that
// is the rest of the object around the list, it returns where the object ends. Otherwise it returns 0.
func afterList(data []byte, end, start int) int {
	if bytes.IndexByte(data[end:start], ']') < 0 {
		return 0
	}
	var scanner jsonscan.Scanner
	scanner.Reset(append([]byte("{"), data[start:]...))
	if size := scanner.Skip(0); size > 0 {
		return start + size - 1
	}
	return 0
}
