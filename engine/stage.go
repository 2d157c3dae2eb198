package engine

import (
	"context"
	"runtime/pprof"
)

// stage labels CPU profiles, beside the labels of the context that it was made from.
type stage struct{ labelled context.Context }

func newStage(ctx context.Context, name string) stage {
	return stage{pprof.WithLabels(ctx, pprof.Labels("stage", name))}
}

// enter labels this goroutine, and those that it starts, until it enters another stage or leaves.
func (s stage) enter() { pprof.SetGoroutineLabels(s.labelled) }

// leaveStage gives this goroutine the labels of ctx again.
func leaveStage(ctx context.Context) { pprof.SetGoroutineLabels(ctx) }
