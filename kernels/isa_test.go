package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// vectorLengths reach every block width of every kernel, alone and combined.
var vectorLengths = []int{32, 64, 96, 128, 160, 192, 224, 256, 288, 480, 512, 704}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func use(tb testing.TB, name string) {
	tb.Helper()
	before := InstructionSet()
	must(tb, UseInstructionSet(name))
	tb.Cleanup(func() { must(tb, UseInstructionSet(before)) })
}

func eachISA(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, name := range InstructionSets() {
		t.Run(name, func(t *testing.T) {
			use(t, name)
			test(t)
		})
	}
}

// eachPlacement runs a test on every instruction set, with its buffers against either guard page.
func eachPlacement(t *testing.T, test func(t *testing.T, random *rand.Rand, atEnd bool)) {
	t.Helper()
	eachISA(t, func(t *testing.T) {
		random := seeded()
		test(t, random, false)
		test(t, random, true)
	})
}

func benchmarkISAs(b *testing.B, shape any, run func()) {
	b.Helper()
	for _, name := range InstructionSets() {
		b.Run(fmt.Sprint(shape, "/", name), func(b *testing.B) {
			use(b, name)
			for b.Loop() {
				run()
			}
		})
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func generate[T any](count int, next func() T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = next()
	}
	return values
}

// withEdges returns value, or one time in four one of the edges.
func withEdges[T any](random *rand.Rand, value T, edges ...T) T {
	if random.IntN(4) == 0 {
		return edges[random.IntN(len(edges))]
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}

func TestChooseISA(t *testing.T) {
	for _, c := range []struct {
		name    string
		want    isa
		refused bool
	}{
		{"", avx2, false},
		{"avx2", avx2, false},
		{"Go", plainGo, false},
		{"avx512", avx2, true},
		{"neon", avx2, true},
		{"fastest", avx2, true},
	} {
		got, err := chooseISA(c.name, []isa{avx2, plainGo})
		if got != c.want || (err != nil) != c.refused {
			t.Errorf("%q gives %s and error %v", c.name, isaNames[got], err)
		}
		if err != nil && !strings.Contains(err.Error(), "avx2, go") {
			t.Errorf("%q does not list the choices", err)
		}
	}
}

func TestRefusedSwitchChangesNothing(t *testing.T) {
	use(t, "go")
	if err := UseInstructionSet("fastest"); err == nil || InstructionSet() != "go" {
		t.Errorf("error %v, and %s in use", err, InstructionSet())
	}
}

func TestCheckEnvironment(t *testing.T) {
	defer func(before error) { errEnvironment = before }(errEnvironment)
	_, errEnvironment = chooseISA("go", supportedISAs())
	must(t, CheckEnvironment())
	_, errEnvironment = chooseISA("fastest", supportedISAs())
	if err := CheckEnvironment(); err == nil || !strings.HasPrefix(err.Error(), `GEOKDE_ISA: instruction set "fastest"`) {
		t.Errorf("error %v", err)
	}
}

func TestKernelsDoNotAllocate(t *testing.T) {
	rows := rowsOf(Lanes, 1, [][]byte{make([]byte, Lanes)}, []int32{1})
	eachISA(t, func(t *testing.T) {
		allocations := testing.AllocsPerRun(10, func() {
			// These move to the heap if a kernel lets its arguments escape.
			ints, floats, text := make([]int32, Lanes), make([]float32, Lanes), make([]byte, TextBlock)
			rows.Sum(ints, ints)
			ArgMax(ints)
			PickAtLeast(make([]Pick, Lanes), ints, 0)
			Exp2(ints, ints, 0)
			AddScaled(floats, floats, 1)
			AddOuter(floats, 8, make([]float32, 8), make([]float32, 4), 1)
			Log2p1(floats, floats, 1)
			FoldASCII(make([]TextMasks, 1), text, &[2]ByteSet{})
			HomeLines(make([]uint64, 9), make([]Record, 9), 1)
			Table{Lines: text}.Probe(make([]Hit, 9), make([]uint32, 9), make([]uint64, 9), make([]Record, 9))
			Prefetch(text, []uint64{0})
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestBadArgumentsPanic(t *testing.T) {
	ints, floats, row := make([]int32, 64), make([]float32, 64), make([]byte, 64)
	for name, run := range map[string]func(){
		"short row":      func() { rowsOf(64, 2, [][]byte{row}, []int32{1}) },
		"heavy row":      func() { rowsOf(64, 1, [][]byte{row}, []int32{MaxWeight + 1}) },
		"short sum":      func() { rowsOf(96, 1, nil, nil).Sum(ints, ints) },
		"no scores":      func() { ArgMax(nil) },
		"ragged scores":  func() { Exp2(ints, ints[:33], 0) },
		"short grid":     func() { AddOuter(floats, 8, floats[:8], floats[:9], 1) },
		"ragged stencil": func() { AddOuter(floats, 16, floats[:9], floats[:1], 1) },
		"huge stride":    func() { AddOuter(floats, math.MaxInt/2+1, floats[:8], floats[:5], 1) },
		"few masks":      func() { FoldASCII(nil, row, &[2]ByteSet{}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			run()
		})
	}
}
