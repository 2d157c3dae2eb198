package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes.
const (
	xmm     = 16
	ymm     = 32
	zmm     = 64
	dword   = 4
	granule = 32 * dword // kernels.Lanes scores or floats
)

// isa is what tells the instruction sets apart.
type isa struct {
	name               string
	size               int // of a vector
	vnni               bool
	move, and, or, xor func(...Op)
}

var (
	avx2       = isa{"AVX2", ymm, false, two(VMOVDQU), three(VPAND), three(VPOR), three(VPXOR)}
	avx512     = isa{"AVX512", zmm, false, VMOVDQU32, VPANDD, VPORD, VPXORD}
	avx512VNNI = isa{"VNNI", zmm, true, VMOVDQU32, VPANDD, VPORD, VPXORD}
)

func two(instruction func(a, b Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1]) }
}

func three(instruction func(a, b, c Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

// vectors hands out registers by number. avo's own allocator could give AVX2
// code one of the upper sixteen, which only a CPU without AVX-512 would reveal.
// A copy is a scope: what it hands out is free again in the original.
type vectors struct {
	size, used int
}

func (v *vectors) next() reg.VecPhysical {
	if v.size == ymm && v.used == 16 || v.used == 32 {
		panic("out of vector registers")
	}
	v.used++
	return vector(reg.Index(v.used-1), v.size)
}

func (v *vectors) several(count int) (registers []reg.VecPhysical) {
	for range count {
		registers = append(registers, v.next())
	}
	return registers
}

// filled returns a register with the same 32 bits in every lane.
func (v *vectors) filled(bits uint32) reg.VecPhysical {
	register := v.next()
	VPBROADCASTD(table(fmt.Sprintf("bits%08x", bits), bits), register)
	return register
}

func (v *vectors) filledFloat(value float32) reg.VecPhysical {
	return v.filled(math.Float32bits(value))
}

// filledParam returns a register with a 32-bit parameter in every lane.
func (v *vectors) filledParam(name string) reg.VecPhysical {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	register := v.next()
	VBROADCASTSS(param.Addr, register)
	return register
}

func vector(index reg.Index, size int) reg.VecPhysical {
	spec := map[int]reg.Spec{xmm: reg.S128, ymm: reg.S256, zmm: reg.S512}[size]
	return reg.Vector.Lookup(index, spec).(reg.VecPhysical)
}

// low returns the first bytes of a register.
func low(register reg.VecPhysical, size int) reg.VecPhysical {
	return vector(register.PhysicalIndex(), size)
}

var tables = map[string]Mem{}

// table returns read-only data, which is declared on first use.
func table(name string, values ...uint32) Mem {
	if _, declared := tables[name]; !declared {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, value := range values {
			DATA(i*dword, U32(value))
		}
	}
	return tables[name]
}

// begin starts a kernel. The Go declarations are in dispatch_amd64.go, and go vet checks that they agree.
func (s isa) begin(name, signature string) vectors {
	TEXT(name+s.name, NOSPLIT, signature)
	return vectors{size: s.size}
}

func end() {
	VZEROUPPER()
	RET()
}

func start(slice string) Mem { return Mem{Base: Load(Param(slice).Base(), GP64())} }

func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }

func copyOf(register Op) reg.Register {
	duplicate := GP64()
	MOVQ(register, duplicate)
	return duplicate
}

func advance(bytes int, pointers ...Mem) {
	for _, pointer := range pointers {
		ADDQ(U32(bytes), pointer.Base)
	}
}

// countDown repeats body, at least once, taking step from left until nothing remains.
func countDown(label string, left reg.Register, step int, body func()) {
	Label(label)
	body()
	SUBQ(U32(step), left)
	JG(LabelRef(label))
}

// inBlocks covers the columns that are left with blocks of the given widths, widest first.
func inBlocks(left reg.Register, widths []int, block func(label string, width int)) {
	for i, width := range widths {
		label := fmt.Sprintf("block%d", width)
		Label(label)
		if i < len(widths)-1 {
			CMPQ(left, U32(width))
			JL(LabelRef(fmt.Sprintf("block%d", widths[i+1])))
		}
		block(label, width)
		SUBQ(U32(width), left)
		JG(LabelRef(label))
		end()
	}
}
