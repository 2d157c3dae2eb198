package rows

import (
	"context"

	"geokde/engine/internal/ordered"
	"geokde/format"
)

// MakeFirst makes the first count rows, and adds them in order.
func MakeFirst(ctx context.Context, model *format.Model, count int, newMaker func() (Maker, error), workers int, add func([]byte) error) error {
	const jobSlots = 2 << 20 // bounds what a worker holds, were every row dense
	perJob := max(1, jobSlots/model.Settings.Shape.Slots())
	return ordered.Run(ctx, (count+perJob-1)/perJob, workers, func(turns *ordered.Turns) error {
		return model.Use(func() error {
			maker, err := newMaker()
			if err != nil {
				return err
			}
			var observations format.Observations
			var made []byte
			var ends []int
			return turns.Each(func(job int) error {
				made, ends = made[:0], append(ends[:0], 0)
				for row := job * perJob; row < min((job+1)*perJob, count); row++ {
					if err := model.ReadObservations(&observations, uint32(row)); err != nil {
						return err
					}
					made = maker(made, &observations)
					ends = append(ends, len(made))
				}
				return nil
			}, func() (err error) {
				for i := 1; i < len(ends) && err == nil; i++ {
					err = add(made[ends[i-1]:ends[i]])
				}
				return err
			})
		})
	})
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
