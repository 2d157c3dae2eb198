package ordered

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func emitted(ctx context.Context, jobs, workers int, work, emit func(job int) error) (order []int, err error) {
	err = Run(ctx, jobs, workers, func(turns *Turns) error {
		var current int
		return turns.Each(func(job int) error {
			for range job * 7 % 5 {
				runtime.Gosched()
			}
			current = job
			return work(job)
		}, func() error {
			order = append(order, current)
			return emit(current)
		})
	})
	return order, err
}

func succeed(int) error { return nil }

func TestResultsComeInOrder(t *testing.T) {
	for _, jobs := range []int{0, 1, 3, 200} {
		for _, workers := range []int{1, 2, 7} {
			order, err := emitted(t.Context(), jobs, workers, succeed, succeed)
			if err != nil || !slices.IsSorted(order) || len(order) != jobs || len(slices.Compact(order)) != jobs {
				t.Errorf("%d jobs, %d workers: %v, %v", jobs, workers, order, err)
			}
		}
	}
}

func TestNothingIsEmittedPastAFailure(t *testing.T) {
	errBroken := errors.New("broken")
	at20 := func(fail func() error) func(int) error {
		return func(job int) error {
			if job == 20 {
				return fail()
			}
			return nil
		}
	}
	broken := at20(func() error { return errBroken })
	if order, err := emitted(t.Context(), 100, 4, broken, succeed); !errors.Is(err, errBroken) || len(order) > 20 {
		t.Errorf("failed work: %v, %v", order, err)
	}
	if order, err := emitted(t.Context(), 100, 4, succeed, broken); !errors.Is(err, errBroken) || len(order) != 21 {
		t.Errorf("failed emit: %v, %v", order, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if order, err := emitted(ctx, 100, 4, succeed, at20(func() error { cancel(); return nil })); !errors.Is(err, context.Canceled) || len(order) > 25 {
		t.Errorf("cancelled: %v, %v", order, err)
	}
}
