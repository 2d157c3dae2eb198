//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// ADD_PRODUCT adds register values times V16 to register sum, rounding twice as the Go twins do.
#define ADD_PRODUCT(values, sum) \
	FMUL(16, values, 17) \
	FADD(17, sum, sum)

// ADD_16_PRODUCTS adds V4 to V7 times V16 to the floats at dst, and advances dst by step.
#define ADD_16_PRODUCTS(dst, step) \
	VLD1 (dst), [V0.S4, V1.S4, V2.S4, V3.S4] \
	ADD_PRODUCT(4, 0)                        \
	ADD_PRODUCT(5, 1)                        \
	ADD_PRODUCT(6, 2)                        \
	ADD_PRODUCT(7, 3)                        \
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (dst) \
	ADD  step, dst

// func addScaledNEON(dst, src []float32, scale float32)
TEXT ·addScaledNEON(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  src_base+24(FP), R1
	MOVD  src_len+32(FP), R2
	FMOVS scale+48(FP), F16
	VDUP  V16.S[0], V16.S4

add:
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	ADD_16_PRODUCTS(R0, $64)
	SUBS   $16, R2
	BGT    add
	RET

// NEXT_WEIGHT fills V16 with the next value of down, at R7, times the scale.
#define NEXT_WEIGHT \
	VLD1R.P 4(R7), [V16.S4] \
	FMUL(18, 16, 16)

// func addOuterNEON(grid []float32, stride int, across, down []float32, scale float32)
TEXT ·addOuterNEON(SB), NOSPLIT, $0-84
	MOVD  grid_base+0(FP), R0
	MOVD  stride+24(FP), R1
	MOVD  across_base+32(FP), R2
	MOVD  across_len+40(FP), R3
	FMOVS scale+80(FP), F18
	VDUP  V18.S[0], V18.S4
	LSL   $2, R1

	// A block of across stays in registers while it runs down the grid.
block:
	MOVD   R0, R6
	MOVD   down_base+56(FP), R7
	MOVD   down_len+64(FP), R8
	CMP    $const_StencilLanes, R3
	BEQ    block8
	VLD1.P 64(R2), [V4.S4, V5.S4, V6.S4, V7.S4]

row16:
	NEXT_WEIGHT
	ADD_16_PRODUCTS(R6, R1)
	SUBS $1, R8
	BGT  row16
	ADD  $64, R0
	SUBS $16, R3
	BGT  block
	RET

block8:
	VLD1 (R2), [V4.S4, V5.S4]

row8:
	NEXT_WEIGHT
	VLD1 (R6), [V0.S4, V1.S4]
	ADD_PRODUCT(4, 0)
	ADD_PRODUCT(5, 1)
	VST1 [V0.S4, V1.S4], (R6)
	ADD  R1, R6
	SUBS $1, R8
	BGT  row8
	RET

// HORNER is a step of the polynomial in register m, whose sum is in V5.
#define HORNER(coefficient, m) \
	FADD(coefficient, 5, 5) \
	FMUL(m, 5, 5)

// LOG2P1 follows log2p1Go on the four values in v, which is register number n.
#define LOG2P1(v, n) \
	FMUL(16, n, n)              \
	FADD(17, n, n)              \
	VUSHR $23, v.S4, V4.S4      \
	VSUB  V18.S4, V4.S4, V4.S4  \
	SCVTF(4, 4)                 \
	VAND  V19.B16, v.B16, v.B16 \
	VORR  V17.B16, v.B16, v.B16 \
	FSUB(17, n, n)              \
	FMUL(24, n, 5)              \
	HORNER(23, n)               \
	HORNER(22, n)               \
	HORNER(21, n)               \
	HORNER(20, n)               \
	FADD(5, 4, n)

// func log2p1NEON(dst, src []float32, scale float32)
TEXT ·log2p1NEON(SB), NOSPLIT, $0-52
	MOVD    dst_base+0(FP), R0
	MOVD    src_base+24(FP), R1
	MOVD    src_len+32(FP), R2
	FMOVS   scale+48(FP), F16
	VDUP    V16.S[0], V16.S4
	FILL(127<<23, V17)
	FILL(127, V18)
	FILL((1<<23)-1, V19)
	MOVD    $·log2Terms(SB), R3
	VLD4R.P 16(R3), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1R   (R3), [V24.S4]

log:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	LOG2P1(V0, 0)
	LOG2P1(V1, 1)
	LOG2P1(V2, 2)
	LOG2P1(V3, 3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R2
	BGT    log
	RET
