package pipeline

import (
	"context"
	"runtime/pprof"
)

// Stage labels CPU profiles, beside the labels of the context that it was made from.
type Stage struct{ labelled context.Context }

// NewStage returns the stage of a name.
func NewStage(ctx context.Context, name string) Stage {
	return Stage{pprof.WithLabels(ctx, pprof.Labels("stage", name))}
}

// Enter labels this goroutine, and those that it starts, until it enters another stage or leaves.
func (s Stage) Enter() { pprof.SetGoroutineLabels(s.labelled) }

// LeaveStage gives this goroutine the labels of ctx again.
func LeaveStage(ctx context.Context) { pprof.SetGoroutineLabels(ctx) }
