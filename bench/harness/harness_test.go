package main

import (
	"cmp"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/bench/internal/measure"
	"geokde/bench/workload"
)

func TestAFailedRowDoesNotStopTheNext(t *testing.T) {
	var out strings.Builder
	l := &lab{ctx: t.Context(), out: &out}
	l.table("Job", "A", "B")
	l.row("first", func() []string {
		l.check(errors.New("broken |\nbadly"))
		l.check(errors.New("a consequence"))
		return []string{"1", "2"}
	})
	l.row("second", func() []string { return []string{"3", "4"} })
	const want = "| Job | A | B |\n| --- | --- | --- |\n| first | **failed**: broken \\| badly | – |\n| second | 3 | 4 |\n"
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
	ours := result{perPost(million, job{}), timing{Seconds: measure.Series{2.2, 1.8, 2}}}
	theirs := result{perPost(1000, job{}), timing{Seconds: measure.Series{4}}}
	got := []string{ours.String(), theirs.String(), ratio(ours, theirs), ratio(ours, result{})}
	want := []string{"500,000 posts/s ±10% (3)", "250 posts/s (once)", "2,000×", none}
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

func TestUpdateReplacesOnlyItsOwnTable(t *testing.T) {
	const other = "<!-- table: b -->\nkept\n<!-- end of table -->\n"
	path := filepath.Join(t.TempDir(), "page.md")
	for _, c := range []struct{ page, want string }{
		{"Text\n<!-- table: a -->\nold\n<!-- end of table -->\n" + other, "Text\n<!-- table: a -->\n\n| new |\n\n<!-- end of table -->\n" + other},
		{other, other},
		{"<!-- table: a -->\nText\n" + other, ""},
	} {
		if err := os.WriteFile(path, []byte(c.page), 0o600); err != nil {
			t.Fatal(err)
		}
		err := update([]string{path}, "a", "| new |\n")
		if got, _ := os.ReadFile(path); string(got) != cmp.Or(c.want, c.page) || (err != nil) != (c.want == "") {
			t.Errorf("%q became %q, error %v", c.page, got, err)
		}
	}
}

func TestATableWithAFailureIsNotComplete(t *testing.T) {
	for _, failure := range []error{nil, errors.New("broken")} {
		l := &lab{ctx: t.Context(), out: io.Discard}
		_, complete := l.tabulate(part{"a", func(l *lab) {
			l.table("Job", "A")
			l.row("first", func() []string { return []string{"1"} })
			l.check(failure)
		}})
		if complete != (failure == nil) {
			t.Errorf("after %v: complete %v", failure, complete)
		}
	}
}

func TestRefillVariesTheEvidenceAlone(t *testing.T) {
	const (
		deleted = `{"delete":{"id":1}}` + "\n"
		sample  = `{"id":2,"text":"a \"b\"","user":{"location":null},"hashtags":[{"text":"tag"}],"lang":"en"}` + "\n" + deleted
		want    = `{"id":2,"text":"\u00e9\/\ud83d\ude42","user":{"location":"Lyon"},"hashtags":[{"text":"tag"}],"lang":"fr"}` + "\n" + deleted +
			`{"id":2,"text":"\"c\"","user":{"location":null},"hashtags":[{"text":"tag"}],"lang":null}` + "\n" + deleted
	)
	var got strings.Builder
	if err := refill(&got, sample, 2, []workload.Post{{Text: "é/🙂", Location: "Lyon", Lang: "fr"}, {Text: `"c"`}}); err != nil || got.String() != want {
		t.Errorf("%s, error %v", &got, err)
	}
}

func TestAuthorsAreJudgedAtTheirHomes(t *testing.T) {
	homes, err := parseCorpus("user\tlat\tlon\nparis\t48.86\t2.35\nlyon\t45.76\t4.84\nabsent\t48.86\t2.35\nblank\t48.86\t2.35\n")
	l := &lab{ctx: t.Context(), err: err}
	all := l.byAuthor("id,lat,lon,radius_km\nlyon,48.86,2.35,100\nparis,48.9,2.35,100\nblank,,,\n", homes)
	got := []float64{all.share(answer.rightCountry), all.share(answer.rightRegion), all.share(answer.rightTown), all.where(answer.isPlaced).share(answer.covered)}
	if !slices.Equal(got, []float64{0.5, 0.25, 0.25, 0.5}) || l.err != nil {
		t.Errorf("%v, error %v", got, l.err)
	}
}

func TestTotalVariationComparesShares(t *testing.T) {
	if got := totalVariation(counts{"a": 2, "b": 1, "c": 1}, counts{"a": 10, "b": 20, "d": 10}); got != 0.5 {
		t.Errorf("%v, want 0.5", got)
	}
}
