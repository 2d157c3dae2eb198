//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// LOAD_SCORES loads the next 32 scores at R0 into V0 to V7.
#define LOAD_SCORES \
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4] \
	VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]

#define BIT_OF_BYTE $0x8040201008040201

// MASK_AT_LEAST sets a bit of R3 for each of those scores that reaches V16.
// It needs BIT_OF_BYTE in both halves of V17.
#define MASK_AT_LEAST \
	CMGE(16, 0, 0)                \
	CMGE(16, 1, 1)                \
	CMGE(16, 2, 2)                \
	CMGE(16, 3, 3)                \
	CMGE(16, 4, 4)                \
	CMGE(16, 5, 5)                \
	CMGE(16, 6, 6)                \
	CMGE(16, 7, 7)                \
	VUZP1 V1.H8, V0.H8, V0.H8     \
	VUZP1 V3.H8, V2.H8, V2.H8     \
	VUZP1 V5.H8, V4.H8, V4.H8     \
	VUZP1 V7.H8, V6.H8, V6.H8     \
	VUZP1 V2.B16, V0.B16, V0.B16  \
	VUZP1 V6.B16, V4.B16, V4.B16  \
	VAND  V17.B16, V0.B16, V0.B16 \
	VAND  V17.B16, V4.B16, V4.B16 \
	VADDP V4.B16, V0.B16, V0.B16  \
	VADDP V0.B16, V0.B16, V0.B16  \
	VADDP V0.B16, V0.B16, V0.B16  \
	VMOV  V0.S[0], R3

// func argMaxNEON(scores []int32) (at int, top int32)
TEXT ·argMaxNEON(SB), NOSPLIT, $0-36
	MOVD  scores_base+0(FP), R0
	MOVD  scores_len+8(FP), R1
	VLD1R (R0), [V16.S4]

scan:
	LOAD_SCORES
	SMAX(1, 0, 0)
	SMAX(3, 2, 2)
	SMAX(5, 4, 4)
	SMAX(7, 6, 6)
	SMAX(2, 0, 0)
	SMAX(6, 4, 4)
	SMAX(4, 0, 0)
	SMAX(0, 16, 16)
	SUBS $const_Lanes, R1
	BGT  scan

	SMAXV(16, 16)
	VDUP V16.S[0], V16.S4
	MOVD BIT_OF_BYTE, R3
	VDUP R3, V17.D2
	MOVD scores_base+0(FP), R0
	MOVD scores_len+8(FP), R2

	// A mask costs more here than a mispredicted branch, so the search stops early.
find:
	LOAD_SCORES
	MASK_AT_LEAST
	CBNZ R3, found
	ADD  $const_Lanes, R1
	CMP  R2, R1
	BLT  find
	MOVD ZR, at+24(FP) // only if the scores changed meanwhile
	B    done

found:
	RBITW R3, R3
	CLZW  R3, R3
	ADD   R3, R1
	MOVD  R1, at+24(FP)

done:
	VMOV V16.S[0], R3
	MOVW R3, top+32(FP)
	RET

// func atLeastNEON(mask []uint32, scores []int32, floor int32)
TEXT ·atLeastNEON(SB), NOSPLIT, $0-52
	MOVD mask_base+0(FP), R2
	MOVD scores_base+24(FP), R0
	MOVD scores_len+32(FP), R1
	MOVW floor+48(FP), R3
	VDUP R3, V16.S4
	MOVD BIT_OF_BYTE, R3
	VDUP R3, V17.D2

compare:
	LOAD_SCORES
	MASK_AT_LEAST
	MOVW.P R3, 4(R2)
	SUBS   $const_Lanes, R1
	BGT    compare
	RET

// RAISE follows exp2Go on the four scores in v, which is register number n. The
// shift is capped, because USHL reads only its low byte.
#define RAISE(v, n) \
	VSUB  v.S4, V16.S4, v.S4     \
	VAND  V17.B16, v.B16, V4.B16 \
	VUSHR $16, v.S4, V5.S4       \
	VUMIN V21.S4, V5.S4, V5.S4   \
	VSUB  V5.S4, V22.S4, V5.S4   \
	IMUL(18, 4, n)               \
	VUSHR $16, v.S4, v.S4        \
	VSUB  v.S4, V19.S4, v.S4     \
	IMUL(4, n, n)                \
	VUSHR $16, v.S4, v.S4        \
	VSUB  v.S4, V20.S4, v.S4     \
	USHL(5, n, n)                \
	VADD  v.S4, V23.S4, V23.S4

// func exp2NEON(dst, scores []int32, top int32) (total int32)
TEXT ·exp2NEON(SB), NOSPLIT, $0-60
	MOVD dst_base+0(FP), R2
	MOVD scores_base+24(FP), R0
	MOVD scores_len+32(FP), R1
	MOVW top+48(FP), R3
	VDUP R3, V16.S4
	FILL(const_ScoreBit-1, V17)
	FILL(const_exp2Square, V18)
	FILL(const_exp2Linear, V19)
	FILL(const_Exp2Top, V20)
	FILL(32, V21)
	FILL(0, V22)
	FILL(0, V23)

raise:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	RAISE(V0, 0)
	RAISE(V1, 1)
	RAISE(V2, 2)
	RAISE(V3, 3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R2)
	SUBS   $16, R1
	BGT    raise

	VADDV V23.S4, V0
	VMOV  V0.S[0], R3
	MOVW  R3, total+56(FP)
	RET
