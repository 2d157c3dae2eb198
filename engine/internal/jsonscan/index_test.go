package jsonscan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"geokde/kernels"
)

func randomValue(random *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	space := func() string { return pick("", "", "", "", " ", "\r\n\t") }
	if depth == 0 || depth < 4 && random.IntN(3) == 0 {
		return pick("0", "7", "-1", "1002003004005006007", "2.50e-3", "true", "false", "null", `""`, `"x"`, `"{[,:]}"`, `"\\"`, `"é\"\u00e9\/"`)
	}
	brackets, parts := pick("{}", "{}", "[]"), []string{}
	for range random.IntN(6) {
		key := ""
		if brackets == "{}" {
			key = space() + pick(`"a"`, `"b"`, `"C"`, `""`, `"d\""`) + space() + ":"
		}
		parts = append(parts, key+space()+randomValue(random, depth-1)+space())
	}
	return brackets[:1] + strings.Join(parts, ",") + brackets[1:]
}

// compareWithParser extracts at the start of each line, with and without the index. It returns how many values were sound.
func compareWithParser(t *testing.T, data []byte, starts ...int) (sound int) {
	t.Helper()
	var paths Paths
	for _, path := range []string{"a.b.1", "c", "b.0.a", "0", "2.a"} {
		paths.Add(path)
	}
	var indexed, plain Scanner
	indexed.Reset(data)
	plain.Reset(data)
	indexed.index.passed, plain.index.passed = 0, len(data)
	got, want := make([]Span, paths.Slots()), make([]Span, paths.Slots())
	for _, start := range starts {
		end, wantEnd := indexed.Extract(start, &paths, got), plain.Extract(start, &paths, want)
		if end != wantEnd || !slices.Equal(got, want) {
			t.Fatalf("%.400q: the index gives %d and %v, the parser %d and %v", data[start:], end, got, wantEnd, want)
		}
		if _, ok := indexed.index.check(start); ok {
			sound++
		}
	}
	return sound
}

func TestIndexAgreesWithParserOnDamagedRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	damage := []string{"", "", "{", "}", "[", "]", ":", ",", `"`, `\`, `\u`, "\n", "0", "e", "l", "-", "x", " 1", " x ", `"k":`, `"s"`, "null", "\x00", "é"}
	for round := range 12 {
		var data []byte
		var starts []int
		for len(data) < 3*usualWindow {
			record := randomValue(random, 4)
			if round > 0 && random.IntN(round) == 0 {
				at := 1 + random.IntN(len(record)-1)
				record = record[:at] + damage[random.IntN(len(damage))] + record[min(len(record), at+random.IntN(3)):]
			}
			starts, data = append(starts, len(data)), append(append(data, record...), '\n')
		}
		if sound := compareWithParser(t, data, starts...); round == 0 && sound != len(starts) {
			t.Errorf("the index took %d of %d sound records", sound, len(starts))
		}
	}
}

func TestIndexAgreesWithParserOnEveryShortRunOfTokens(t *testing.T) {
	tokens := []string{"{", "}", "[", "]", ":", ",", `"a"`, "1 ", "x "}
	var data []byte
	var starts []int
	var extend func(text string, left int)
	extend = func(text string, left int) {
		starts, data = append(starts, len(data)), append(append(data, text...), "]}\n"[len(starts)%2:]...)
		for _, token := range tokens {
			if left > 0 {
				extend(text+token, left-1)
			}
		}
	}
	for _, opening := range []string{"{", "[", `{"a":`} {
		extend(opening, 5)
	}
	if compareWithParser(t, data, starts...) == 0 {
		t.Error("the index took nothing")
	}
}

func TestIndexTakesLongAndDeepRecordsUpToItsLimits(t *testing.T) {
	long := func(bytes int) string { return `{"a":[` + strings.Repeat("12,", bytes/3) + `3],"c":1}` }
	deep := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for record, want := range map[string]int{long(3 * usualWindow): 2, long(largestWindow): 1, deep(MaxDepth): 2, deep(MaxDepth + 1): 1} {
		if sound := compareWithParser(t, []byte("{}"+record), 0, 2); sound != want {
			t.Errorf("%.20s of %d bytes: the index took %d values, want %d", record, len(record), sound, want)
		}
	}
}

func TestScalarsAreCheckedAcrossBlocks(t *testing.T) {
	const letters = "trufalsen01-."
	var extend func(scalar string)
	extend = func(scalar string) {
		compareWithParser(t, []byte("["+strings.Repeat(" ", kernels.TextBlock-4)+scalar+"]"), 0)
		for _, word := range []string{"true", "false", "null", "1001", "01"} {
			if strings.HasPrefix(word, scalar[:max(0, len(scalar)-2)]) && len(scalar) < 6 {
				for _, c := range letters {
					extend(scalar + string(c))
				}
				return
			}
		}
	}
	extend("")
}
