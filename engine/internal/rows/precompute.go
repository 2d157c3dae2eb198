package rows

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"

	"geokde/format"
)

// Precompute writes the model with all its rows. The bytes do not depend on the number of workers.
func Precompute(ctx context.Context, out io.Writer, model *format.Model, newMaker func() (Maker, error), workers int) error {
	return model.Use(func() error {
		return model.Write(out, func(add func([]byte) error) error {
			return makeAll(ctx, model, newMaker, workers, add)
		})
	})
}

// makeAll deals runs of rows to the workers in rotation, and each waits for its turn to add them.
func makeAll(ctx context.Context, model *format.Model, newMaker func() (Maker, error), workers int, add func([]byte) error) error {
	const runSlots = 2 << 20 // bounds what a worker holds, were every row dense
	run := max(1, runSlots/model.Settings.Shape.Slots())
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		work := func() error {
			maker, err := newMaker()
			if err != nil {
				return err
			}
			var observations format.Observations
			var made []byte
			var ends []int
			for first := worker * run; first < model.RowCount(); first += workers * run {
				made, ends = made[:0], append(ends[:0], 0)
				for row := first; row < min(first+run, model.RowCount()); row++ {
					if err := model.ReadObservations(&observations, uint32(row)); err != nil {
						return err
					}
					made = maker(made, &observations)
					ends = append(ends, len(made))
				}
				select {
				case <-turns[worker]:
				case <-ctx.Done():
					return ctx.Err()
				}
				for i, end := range ends[1:] {
					if err := add(made[ends[i]:end]); err != nil {
						return err
					}
				}
				turns[(worker+1)%workers] <- struct{}{}
			}
			return ctx.Err()
		}
		group.Go(func() error { return model.Use(work) })
	}
	return group.Wait()
}

// EstimateBytes is about what all the rows would take, from a sample of them. Call it within the model's Use.
func EstimateBytes(model *format.Model, newMaker func() (Maker, error)) (total int64, err error) {
	maker, err := newMaker()
	if err != nil {
		return 0, err
	}
	var observations format.Observations
	var made []byte
	// Rows come commonest first, so sizes fall quickly and then slowly: sample one from each widening stretch.
	for first := 0; first < model.RowCount(); {
		stretch := min(1+first/8, model.RowCount()-first)
		if err := model.ReadObservations(&observations, uint32(first+stretch/2)); err != nil {
			return 0, err
		}
		made = maker(made[:0], &observations)
		total, first = total+int64(stretch)*int64(len(made)), first+stretch
	}
	return total, nil
}
