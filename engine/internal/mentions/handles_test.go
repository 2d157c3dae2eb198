package mentions

import (
	"strings"
	"testing"
)

func TestHandlesOfAText(t *testing.T) {
	for text, want := range map[string]string{
		"RT @Ana_1: hi @bo, (@cy) .@di":              "Ana_1 bo cy di",
		"@ana.bsky.social and @my-blog.example.org.": "ana.bsky.social my-blog.example.org",
		"@ana@example.social @bo's @cy-and me":       "ana@example.social bo cy",
		"thanks @ana.See you @ 5 @":                  "ana",
		"ana@example.org https://example.org/@bo":    "",
		"こんにちは@anaさん":                                "ana",
		"@ana… is whole, but not @b…":                "ana",
	} {
		var got []string
		for handle, rest := nextHandle([]byte(text)); handle != nil; handle, rest = nextHandle(rest) {
			got = append(got, string(handle))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the handles %q, want %q", text, got, want)
		}
	}
}
