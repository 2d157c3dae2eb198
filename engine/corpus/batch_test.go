package corpus

import (
	"context"
	"strings"
	"testing"
)

func TestCostlyWorkGetsSmallBatches(t *testing.T) {
	const lines = 100_000
	for workBytes, most := range map[int]int{0: 4100, 25_600: 520} {
		var largest, all int
		options := Options{Format: FormatText, Stdin: strings.NewReader(strings.Repeat("a\n", lines)), WorkBytes: workBytes}
		count := func(_ context.Context, docs []Document, n *int) error {
			*n = len(docs)
			return nil
		}
		_, err := Read(t.Context(), []string{Stdin}, options, func() func(context.Context, []Document, *int) error { return count }, func(n *int) error {
			largest, all = max(largest, *n), all+*n
			return nil
		})
		if err != nil || all != lines || largest > most {
			t.Errorf("at %d bytes a document: %d documents, up to %d at once (%v)", workBytes, all, largest, err)
		}
	}
}
