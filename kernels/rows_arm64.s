//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define CACHE_LINE 64

// These load the next 32 values at R7 into V0 to V3, as 16-bit lanes.
#define LOAD_BYTES \
	VLD1.P 32(R7), [V5.B16, V6.B16] \
	VUXTL  V5.B8, V0.H8             \
	VUXTL2 V5.B16, V1.H8            \
	VUXTL  V6.B8, V2.H8             \
	VUXTL2 V6.B16, V3.H8

#define LOAD_WORDS \
	VLD1.P 64(R7), [V0.B16, V1.B16, V2.B16, V3.B16]

// WEIGH adds V0 to V3, times the weight in V4, to the eight registers from sums on.
#define WEIGH(sums) \
	SMLAL(4, 0, sums)    \
	SMLAL2(4, 0, sums+1) \
	SMLAL(4, 1, sums+2)  \
	SMLAL2(4, 1, sums+3) \
	SMLAL(4, 2, sums+4)  \
	SMLAL2(4, 2, sums+5) \
	SMLAL(4, 3, sums+6)  \
	SMLAL2(4, 3, sums+7)

// NEXT_TERM goes to done after the last term at R6. Otherwise it points R7 at
// column R5 of the term's row, and fills V4 with its weight.
#define NEXT_TERM(done) \
	CMP   R4, R6               \
	BHS   done                 \
	MOVD  term_row(R6), R7     \
	ADD   R5, R7               \
	ADD   $term_weight, R6, R8 \
	VLD1R (R8), [V4.H8]        \
	ADD   $term__size, R6

// SUM_ROWS takes dst in R0, its length in R1, base in R2, terms in R3 and their
// count in R4. It keeps 64 columns in registers across all terms, then the last 32.
#define SUM_ROWS(LOAD, valueBytes) \
	MOVD   $term__size, R5                          \
	MADD   R5, R3, R4, R4                           \
	MOVD   ZR, R5                                   \
block64:                                            \
	MOVD   R3, R6                                   \
	VLD1.P 64(R2), [V16.S4, V17.S4, V18.S4, V19.S4] \
	VLD1.P 64(R2), [V20.S4, V21.S4, V22.S4, V23.S4] \
	CMP    $32, R1                                  \
	BEQ    term32                                   \
	VLD1.P 64(R2), [V24.S4, V25.S4, V26.S4, V27.S4] \
	VLD1.P 64(R2), [V28.S4, V29.S4, V30.S4, V31.S4] \
term64:                                             \
	NEXT_TERM(store)                                \
	LOAD                                            \
	WEIGH(16)                                       \
	LOAD                                            \
	WEIGH(24)                                       \
	B      term64                                   \
term32:                                             \
	NEXT_TERM(store)                                \
	LOAD                                            \
	WEIGH(16)                                       \
	B      term32                                   \
store:                                              \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0) \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0) \
	SUBS   $64, R1                                  \
	BLT    done                                     \
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0) \
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0) \
	ADD    $(64*valueBytes), R5                     \
	BGT    block64                                  \
done:

// func sumBytesNEON(dst, base []int32, terms []term)
TEXT ·sumBytesNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD base_base+24(FP), R2
	MOVD terms_base+48(FP), R3
	MOVD terms_len+56(FP), R4
	SUM_ROWS(LOAD_BYTES, 1)
	RET

// func sumWideNEON(dst, base []int32, terms []term)
TEXT ·sumWideNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD base_base+24(FP), R2
	MOVD terms_base+48(FP), R3
	MOVD terms_len+56(FP), R4
	SUM_ROWS(LOAD_WORDS, 2)
	RET

// func prefetchRows(terms []term, rowBytes int)
TEXT ·prefetchRows(SB), NOSPLIT, $0-32
	MOVD terms_base+0(FP), R0
	MOVD terms_len+8(FP), R1
	MOVD rowBytes+24(FP), R2
	CBZ  R1, done

row:
	MOVD term_row(R0), R3
	ADD  R2, R3, R4

line:
	PRFM (R3), PLDL1KEEP
	ADD  $CACHE_LINE, R3
	CMP  R4, R3
	BLO  line

	// An unaligned row may end in one more line.
	SUB  $1, R4
	PRFM (R4), PLDL1KEEP
	ADD  $term__size, R0
	SUB  $1, R1
	CBNZ R1, row

done:
	RET

// func prefetchAt(data []byte, offsets []uint64)
TEXT ·prefetchAt(SB), NOSPLIT, $0-48
	MOVD data_base+0(FP), R0
	MOVD offsets_base+24(FP), R1
	MOVD offsets_len+32(FP), R2
	CBZ  R2, done

line:
	MOVD.P 8(R1), R3
	ADD    R0, R3
	PRFM   (R3), PLDL1KEEP
	SUB    $1, R2
	CBNZ   R2, line

done:
	RET
