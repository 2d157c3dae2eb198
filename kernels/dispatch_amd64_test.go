//go:build !purego

package kernels

import "testing"

func TestSumWithoutVNNI(t *testing.T) {
	if !hasVNNI {
		t.Skip("TestSum covers this CPU")
	}
	hasVNNI = false
	defer func() { hasVNNI = true }()
	TestSum(t)
}

func BenchmarkSumWithoutVNNI(b *testing.B) {
	defer func(had bool) { hasVNNI = had }(hasVNNI)
	hasVNNI = false
	BenchmarkSum(b)
}
