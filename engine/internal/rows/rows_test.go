package rows

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"geokde/engine/internal/synthetic"
	"geokde/format"
)

const rowCount = 40

// counting makes rows whose summary is the word's count, and counts them.
type counting struct {
	shape format.Shape
	made  atomic.Int64
}

func (c *counting) newMaker() (Maker, error) {
	return func(dst []byte, o *format.Observations) []byte {
		c.made.Add(1)
		row := c.shape.NewRow(dst)
		row.Summary()[0] = byte(o.Counts[0])
		return row.Finish()
	}, nil
}

// modelWith stores the first rows. Word n has the count n+1.
func modelWith(t *testing.T, stored int) (*format.Model, *counting) {
	t.Helper()
	var words []synthetic.Word
	for n := range uint32(rowCount) {
		words = append(words, synthetic.Word{Key: fmt.Sprint(n), Counts: map[uint32]uint32{synthetic.Leeds: n + 1}})
	}
	draft, file := synthetic.Handmade(t, format.Recipe{}, words...), new(bytes.Buffer)
	c := &counting{shape: draft.Settings.Shape}
	_, _, writing := draft.Write(file, func(add func([]byte) error) error { return MakeFirst(t.Context(), draft, stored, c.newMaker, 3, add) })
	model, err := format.Parse(file.Bytes())
	if err = errors.Join(writing, err); err != nil || model.Verify(t.Context()) != nil || model.StoredRowCount() != stored || model.Precomputed() != (stored == rowCount) {
		t.Fatalf("storing %d rows: %v", stored, err)
	}
	c.made.Store(0)
	return model, c
}

func sourceOf(t *testing.T, model *format.Model, c *counting, onDemand bool, cacheBytes int) *Source {
	t.Helper()
	source, err := NewSource(model, c.newMaker, onDemand, cacheBytes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	return source
}

// readAll holds all rows at once before it looks at them, as a scorer does.
func readAll(t *testing.T, r *Reader) {
	r.Begin(nil)
	defer r.End()
	var rows [rowCount][]byte
	for n := range rows {
		var err error
		if rows[n], err = r.Row(uint32(n)); err != nil {
			t.Error(err)
			return
		}
	}
	for n, row := range rows {
		if int(row[0]) != n+1 {
			t.Errorf("row %d is that of the count %d", n, row[0])
		}
	}
}

func TestOnlyRowsThatAreNotStoredAreMadeAndOnlyOnce(t *testing.T) {
	for _, c := range []struct {
		stored, made int
		onDemand     bool
	}{{0, rowCount, false}, {15, rowCount - 15, false}, {rowCount, 0, false}, {rowCount, rowCount, true}} {
		model, maker := modelWith(t, c.stored)
		source := sourceOf(t, model, maker, c.onDemand, 1<<20)
		readAll(t, source.NewReader())
		readAll(t, source.NewReader())
		if made := maker.made.Load(); made != int64(c.made) {
			t.Errorf("%+v: %d rows were made", c, made)
		}
		if _, err := source.NewReader().Row(rowCount); !errors.Is(err, format.ErrDamaged) {
			t.Errorf("%+v: a row beyond the last gives %v", c, err)
		}
	}
}

func TestAFullCacheStartsAfreshUnderNoReadersFeet(t *testing.T) {
	model, maker := modelWith(t, 5)
	source := sourceOf(t, model, maker, false, 10*format.RowAlign)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for r, round := source.NewReader(), 0; round < 200; round++ {
				readAll(t, r)
			}
		})
	}
	if readers.Wait(); maker.made.Load() <= rowCount {
		t.Error("the cache never ran full")
	}
}

func TestEstimateBytesIsExactForRowsOfOneSize(t *testing.T) {
	model, maker := modelWith(t, rowCount)
	if got, err := EstimateBytes(model, maker.newMaker); err != nil || got != int64(len(model.StoredRows())) || maker.made.Load() >= rowCount {
		t.Errorf("got %d, %v from %d rows; want %d", got, err, maker.made.Load(), len(model.StoredRows()))
	}
}
