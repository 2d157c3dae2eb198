//go:build linux || darwin

package kernels

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

// guarded copies values to memory that touches an unreadable page: behind it if atEnd, else before it.
func guarded[T any](t *testing.T, values []T, atEnd bool) []T {
	t.Helper()
	page := os.Getpagesize()
	size := len(values) * int(unsafe.Sizeof(values[0]))
	inner := (size/page + 1) * page
	memory := mapped(t, -1, inner+2*page, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	for _, guard := range [][]byte{memory[:page], memory[page+inner:]} {
		must(t, syscall.Mprotect(guard, syscall.PROT_NONE))
	}
	start := page
	if atEnd {
		start += inner - size
	}
	placed := view[T](memory[start:], len(values))
	copy(placed, values)
	return placed
}

func mapped(t *testing.T, fd, size, flags int) []byte {
	t.Helper()
	memory, err := syscall.Mmap(fd, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, flags)
	must(t, err)
	t.Cleanup(func() { must(t, syscall.Munmap(memory)) })
	return memory
}

func view[T any](memory []byte, count int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), count)
}

func truncatedFile(t *testing.T) []byte {
	t.Helper()
	const size = 1 << 16
	file, err := os.Create(filepath.Join(t.TempDir(), "rows"))
	must(t, err)
	must(t, file.Truncate(size))
	memory := mapped(t, int(file.Fd()), size, syscall.MAP_SHARED)
	must(t, file.Truncate(0))
	must(t, file.Close())
	return memory
}

func faults(run func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		// Not by its Addr method: under QEMU a bus error comes without an address.
		err, ok := recover().(runtime.Error)
		faulted = ok && strings.Contains(err.Error(), "invalid memory address")
	}()
	run()
	return false
}

func TestFaultsAreRecoverable(t *testing.T) {
	const n = 256
	gone := truncatedFile(t)
	ints, floats := make([]int32, n), make([]float32, n)
	goneInts, goneFloats := view[int32](gone, n), view[float32](gone, n)
	goneRows := func(valueBytes int) *Rows {
		// Add's bounds check reads nothing, so the fault is left to the kernel.
		return rowsOf(n, valueBytes, [][]byte{gone, gone}, []int32{1, 2})
	}
	bytes, wide := goneRows(1), goneRows(2)
	eachISA(t, func(t *testing.T) {
		for name, run := range map[string]func(){
			"Sum of bytes": func() { bytes.Sum(ints, ints) },
			"Sum of words": func() { wide.Sum(ints, ints) },
			"ArgMax":       func() { _, ints[0] = ArgMax(goneInts) },
			"PickAtLeast":  func() { PickAtLeast(nil, goneInts, 0) },
			"Probe": func() {
				Table{Lines: gone}.Probe(make([]Hit, 8), make([]uint32, 8), make([]uint64, 8), make([]Record, 8))
			},
			"Exp2":      func() { Exp2(ints, goneInts, 0) },
			"AddScaled": func() { AddScaled(floats, goneFloats, 1) },
			"AddOuter":  func() { AddOuter(floats, 8, goneFloats[:8], goneFloats[:8], 1) },
			"Log2p1":    func() { Log2p1(floats, goneFloats, 1) },
			"FoldASCII": func() { FoldASCII(make([]TextMasks, n/TextBlock), gone[:n], &[2]ByteSet{}) },
		} {
			if !faults(run) {
				t.Errorf("%s did not report a fault", name)
			}
		}
		if faults(func() { bytes.Prefetch(64); Prefetch(gone, []uint64{0, 1 << 20, 1 << 63}) }) {
			t.Error("a prefetch faulted")
		}
	})
}
