package main

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"geokde/bench/internal/measure"
	"geokde/bench/workload"
)

func TestAFailedRowDoesNotStopTheNext(t *testing.T) {
	var out strings.Builder
	l := &lab{ctx: t.Context(), out: &out}
	l.table("Title", "Note.", "Job", "A", "B")
	l.row("first", func() []string {
		l.check(errors.New("broken |\nbadly"))
		l.check(errors.New("a consequence"))
		return []string{"1", "2"}
	})
	l.row("second", func() []string { return []string{"3", "4"} })
	const want = "\n## Title\n\nNote.\n\n| Job | A | B |\n| --- | --- | --- |\n| first | **failed**: broken \\| badly | – |\n| second | 3 | 4 |\n"
	if out.String() != want || l.failures != 1 {
		t.Errorf("%d failures in %q", l.failures, &out)
	}
}

func TestOnlyAWholeFileIsKept(t *testing.T) {
	l, writes := &lab{ctx: t.Context(), config: config{work: t.TempDir()}}, 0
	for _, failure := range []error{errors.New("cut short"), nil, nil} {
		path := l.written("file", func(w io.Writer) error {
			writes++
			_, err := io.WriteString(w, "part")
			return errors.Join(err, failure)
		})
		if exists(path) != (failure == nil) || !errors.Is(l.err, failure) {
			t.Errorf("after %v: exists %v, error %v", failure, exists(path), l.err)
		}
		l.err = nil
	}
	if writes != 2 {
		t.Errorf("written %d times, want 2", writes)
	}
}

func TestFigure(t *testing.T) {
	for x, want := range map[float64]string{1234567: "1,230,000", 999.6: "1,000", 1.849: "1.85", 0.20049: "0.2", math.Inf(1): none} {
		if got := figure(x); got != want {
			t.Errorf("figure(%v) = %s, want %s", x, got, want)
		}
	}
}

func TestRatioComparesRates(t *testing.T) {
	ours := result{perDocument(million, job{}), timing{Seconds: measure.Series{2.2, 1.8, 2}}}
	theirs := result{perDocument(1000, job{}), timing{Seconds: measure.Series{4}}}
	got := slices.Concat([]string{ours.String(), theirs.String()}, ratio(ours, theirs, 2000), ratio(ours, theirs, 2010), ratio(ours, result{}, 5))
	want := []string{"500,000 documents/s ±10% (3)", "250 documents/s (once)", "2,000×", "≥ 2,000×: met", "2,000×", "≥ 2,010×: **missed**", none, "≥ 5×"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLabelsAreScoredAtMidpoints(t *testing.T) {
	const kmPerDegree = 111.226
	truth := []workload.Post{{Lat: -0.5, Lon: 34.5}, {Lat: 11.5, Lon: -2.5}, {Lat: 45.5, Lon: 0.5}}
	e, err := labelErrors("__label__-1_34\n__label__10_-3\n__label__40_0\n", truth)
	if err != nil || math.Abs(e.MeanKm-2*kmPerDegree) > 0.01 || math.Abs(e.MedianKm-kmPerDegree) > 0.01 || e.Within161 != 2.0/3 {
		t.Errorf("%+v, error %v", e, err)
	}
	if _, err := labelErrors("__label__-1_34\n", truth); err == nil {
		t.Error("too few labels were scored")
	}
}

func TestSameCellsCountsDocumentsWithAKnownWord(t *testing.T) {
	const ours = `{"lat":1.5,"lon":-2.5,"words":1} {"lat":null,"lon":null,"words":0} {"lat":1.5,"lon":3.5,"words":4} {"words":9}`
	if same, known, err := sameCells(ours, "1.5,-2.5\n7.5,7.5\n1.5,4.5\n"); same != 1 || known != 2 || err != nil {
		t.Errorf("%d of %d, error %v; want 1 of 2", same, known, err)
	}
}

func TestStageShares(t *testing.T) {
	sample := func(count int64, stage ...string) *profile.Sample {
		return &profile.Sample{Value: []int64{count, count * 1e7}, Label: map[string][]string{"stage": stage}}
	}
	shares, samples, err := stageShares(&profile.Profile{Sample: []*profile.Sample{sample(3, "score"), sample(1, "read"), sample(2), sample(2, "score")}})
	if !slices.Equal(shares, []float64{0.125, 0, 0.625, 0, 0.25}) || samples != 8 || err != nil {
		t.Errorf("%v of %d samples, error %v", shares, samples, err)
	}
}
