//go:build !linux && !darwin

package kernels

import (
	"slices"
	"testing"
)

// guarded only copies where package syscall cannot protect pages.
func guarded[T any](_ *testing.T, values []T, _ bool) []T { return slices.Clone(values) }
