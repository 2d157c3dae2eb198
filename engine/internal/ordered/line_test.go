package ordered

import (
	"context"
	"errors"
	"testing"
)

func TestLineEmitsInOrderAndStopsAtAFailure(t *testing.T) {
	var line Line
	var got string
	failure := errors.New("full")
	finish := func(p *Place, name string, result error, want string, wantErr error) {
		t.Helper()
		if err := p.Finish(func() error { got += name; return result }); got != want || !errors.Is(err, wantErr) {
			t.Fatalf("after %s: %q, %v", name, got, err)
		}
	}
	c, d, e := line.Join(), line.Join(), line.Join()
	a := c.Ahead()
	finish(d, "d", failure, "", nil)
	finish(a, "a", nil, "a", nil)
	b := c.Ahead()
	finish(c, "c", nil, "a", nil)
	finish(b, "b", nil, "abcd", failure)
	finish(e, "e", nil, "abcd", nil)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := line.Join().Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait behind a failure gives %v", err)
	}
}
