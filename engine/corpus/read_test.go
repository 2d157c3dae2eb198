package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"geokde/engine/corpus/internal/delimited"
	"geokde/engine/internal/frame"
)

// each makes the newWorker of a work function that needs no state.
func each[T any](work func(context.Context, []Document, *T) error) func() func(context.Context, []Document, *T) error {
	return func() func(context.Context, []Document, *T) error { return work }
}

func count(_ context.Context, docs []Document, n *int) error {
	*n = len(docs)
	return nil
}

func discard(*int) error { return nil }

func TestOrderDoesNotDependOnWorkers(t *testing.T) {
	var contents, want []string
	for file := range 12 {
		var posts strings.Builder
		name := fmt.Sprint(file, ".json")
		member := []string{name, name, name + "/m.json"}[file%3]
		for i := range 40 * file {
			posts.WriteString(postLine(fmt.Sprint(file, "-", i)))
			want = append(want, fmt.Sprintf("%s:%d|%d-%d", member, i+1, file, i))
		}
		packed := gzipped(t, posts.String())
		contents = append(contents, name, []string{posts.String(), packed, gzipped(t, tarred(t, "m.json", packed))}[file%3])
	}
	files := write(t, contents...)
	for _, workers := range []int{1, 2, 7, 32} {
		fileCase{docs: want}.check(t, readInChunks(t, files, Options{Workers: workers}, 200))
	}
}

func TestErrorsEndTheRun(t *testing.T) {
	files := write(t, "a", strings.Repeat("some words\n", 100_000))
	failure, emitted := errors.New("no more"), 0
	_, err := Read(t.Context(), files, Options{Workers: 3}, each(count), func(*int) error { emitted++; return failure })
	if !errors.Is(err, failure) || emitted != 1 {
		t.Errorf("emit ran %d times, and Read returned %v", emitted, err)
	}
	_, err = Read(t.Context(), files, Options{Workers: 3}, each(func(context.Context, []Document, *int) error { return failure }), discard)
	if !errors.Is(err, failure) {
		t.Errorf("Read returned %v", err)
	}
	_, full := io.Pipe()
	must(t, full.Close())
	_, err = Read(t.Context(), write(t, "b", postLine("a")+"{\n"), Options{Rejects: full}, each(count), discard)
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("with unwritable rejects, Read returned %v", err)
	}
}

func TestSlowPipeGetsItsRowsAndCanBeCancelled(t *testing.T) {
	for name, rows := range map[string][]string{
		"text": {"a\n", "b\n"}, "JSON": {postLine("a"), postLine("b")}, "CSV": {"n,text\n1,a\n", "2,\"b\nc\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			stdin, writer := io.Pipe()
			emitted := make(chan int)
			go func() {
				for _, row := range rows {
					_, _ = io.WriteString(writer, row)
					<-emitted
				}
				cancel()
			}()
			summary, err := Read(ctx, list(Stdin), Options{Stdin: stdin, Workers: 2}, each(count), func(n *int) error { emitted <- *n; return nil })
			if !errors.Is(err, context.Canceled) || summary.Documents != 2 {
				t.Errorf("%+v, %v", summary, err)
			}
			must(t, writer.Close())
		})
	}
}

func TestProgressAndLabels(t *testing.T) {
	files := write(t, "a.tar", tarred(t, "1.json", postLine("a")), "b.json", postLine("b"))
	var last Progress
	_, err := Read(t.Context(), files, Options{Progress: func(p Progress) { last = p }, Workers: 1},
		each(func(ctx context.Context, _ []Document, _ *int) error {
			if stage, _ := pprof.Label(ctx, "stage"); stage != "read" {
				return fmt.Errorf("the stage is %q", stage)
			}
			return nil
		}), discard)
	must(t, err)
	if size := int64(4*512 + len(postLine("b"))); last != (Progress{size, size, 2}) {
		t.Errorf("progress %+v, want all of %d bytes", last, size)
	}
}

// repeated is a stream of many copies of a text.
func repeated(text string, times int) io.Reader {
	readers := make([]io.Reader, times)
	for i := range readers {
		readers[i] = strings.NewReader(text)
	}
	return io.MultiReader(readers...)
}

func TestRecordsPastALimit(t *testing.T) {
	const megabyte = 1 << 20
	long := func() io.Reader { return repeated(strings.Repeat("x", megabyte), frame.MaxRecord/megabyte+3) }
	for name, c := range map[string]struct{ before, after, problem string }{
		"text":           {"a\n", "\nc\n", "stdin:2: the record is longer than the limit"},
		"CSV":            {"id,text\n1,a\n2,\"", "\"\n3,c\n", "stdin:3: the record is longer"},
		"JSON":           {postLine("a") + `{"text":"`, "\"}\n" + postLine("c"), "stdin:2: the record is longer"},
		"one-line array": {`[{"text":"a"},{"n":{},"text":"}\"`, `"},{"text":"c"}]`, "stdin:1: the record is longer"},
		"pretty-printed": {postLine("a") + "{\n \"text\": \"", "\",\n \"n\": 1\n}\n" + postLine("c"), "stdin:2: the record is longer"},
	} {
		t.Run(name, func(t *testing.T) {
			stdin := io.MultiReader(strings.NewReader(c.before), long(), strings.NewReader(c.after))
			fileCase{docs: list("1|a", "3|c"), problems: list(c.problem)}.check(t, readInChunks(t, list(Stdin), Options{Stdin: stdin}, 0))
		})
	}
	t.Run("unclosed quote", func(t *testing.T) {
		row := "2," + strings.Repeat("x", 1021) + "\n"
		rows := delimited.MaxSpan/len(row) + 10
		stdin := io.MultiReader(strings.NewReader("id,text\n1,\"a\n"), repeated(row, rows), strings.NewReader("3,c\"\n"))
		if r := readInChunks(t, list(Stdin), Options{Stdin: stdin}, 0); len(r.docs) != rows+1 || r.summary.Unreadable != 1 {
			t.Errorf("%+v, %v", r.summary, r.err)
		}
	})
}

// samples has a header and a record of each format that has to be fast.
var samples = map[string][2]string{
	"TSV": {"user\tlat\tlon\ttext\n", "u1\t45.76\t4.81\tSur les quais du Rhône, le marché du dimanche est déjà plein de monde https://t.co/0123456789\n"},
	"CSV": {"id,lonlat,text\n", "1146304818337722368,\"4.81,45.76\",\"Sur les quais du Rhône, le \"\"marché\"\" est\ndéjà plein\"\n"},
	"JSON": {"", `{"id":1146304818337722368,"text":"Sur les quais du Rh\u00f4ne","truncated":false,"user":{"id":7,"location":"Lyon","url":null},` +
		`"entities":{"urls":[{"url":"https:\/\/t.co\/0123456789","indices":[0,23]}]},"place":` + lyon + "}\n"},
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	for name, sample := range samples {
		const records = 100_000
		files := write(t, name, sample[0]+strings.Repeat(sample[1], records))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		summary, err := Read(t.Context(), files, Options{Workers: 1, Geotags: true}, each(count), discard)
		runtime.ReadMemStats(&after)
		must(t, err)
		if allocations := after.Mallocs - before.Mallocs; summary.Documents != records || allocations > records/20 {
			t.Errorf("%s: %d allocations for %d documents", name, allocations, summary.Documents)
		}
	}
}

func TestReadingWaitsForEmit(t *testing.T) {
	const workers, size = 3, 100
	p, err := newPlan(Options{Workers: workers})
	must(t, err)
	p.lineChunk = size
	var worked, emitted, ahead atomic.Int64
	pool := slices.Repeat([]worker{{work: func(context.Context, *batch) error { worked.Add(1); return nil }}}, workers)
	_, err = p.run(t.Context(), write(t, "a", strings.Repeat("some words\n", 5000)), pool, func(*batch) error {
		for range 20 {
			runtime.Gosched()
		}
		ahead.Store(max(ahead.Load(), worked.Load()-emitted.Add(1)))
		return nil
	})
	must(t, err)
	if ahead.Load() > 4*workers {
		t.Errorf("%d batches waited to be emitted", ahead.Load())
	}
}

func BenchmarkRead(b *testing.B) {
	for name, sample := range samples {
		b.Run(name, func(b *testing.B) {
			block := strings.Repeat(sample[1], 1000)
			b.SetBytes(int64(len(sample[1])))
			b.ReportAllocs()
			stdin := io.MultiReader(strings.NewReader(sample[0]), repeated(block, b.N/1000+1))
			_, err := Read(b.Context(), list(Stdin), Options{Stdin: stdin, Workers: 1}, each(count), discard)
			must(b, err)
		})
	}
}
