//go:build !purego

#include "textflag.h"

// FOLD lower-cases the bytes of v, then sets to all ones the bytes of first and
// second that are outside each set. It looks up the complements V16 and V17, where
// a byte above ASCII is out of range and gives zero, so that it counts as a member.
#define FOLD(v, first, second) \
	VSUB   V20.B16, v.B16, V4.B16         \
	VUMIN  V21.B16, V4.B16, V5.B16        \
	VCMEQ  V5.B16, V4.B16, V4.B16         \
	VAND   V22.B16, V4.B16, V4.B16        \
	VORR   V4.B16, v.B16, v.B16           \
	VUSHR  $4, v.B16, V4.B16              \
	VTBL   V4.B16, [V18.B16], V4.B16      \
	VAND   V23.B16, v.B16, V5.B16         \
	VTBL   V5.B16, [V16.B16], first.B16   \
	VTBL   V5.B16, [V17.B16], second.B16  \
	VCMTST V4.B16, first.B16, first.B16   \
	VCMTST V4.B16, second.B16, second.B16

// GATHER takes a bit from each byte of a to d, which hold every fourth byte of
// a block, and leaves them in order in the even bytes of d.
#define GATHER(a, b, c, d) \
	VSRI  $1, a.B16, b.B16 \
	VSRI  $1, c.B16, d.B16 \
	VSRI  $2, b.B16, d.B16 \
	VSRI  $4, d.B16, d.B16 \
	VUSHR $4, d.H8, d.H8

// func foldASCIINEON(masks []TextMasks, text []byte, sets *[2]ByteSet)
TEXT ·foldASCIINEON(SB), NOSPLIT, $0-56
	MOVD  masks_base+0(FP), R0
	MOVD  masks_len+8(FP), R1
	MOVD  text_base+24(FP), R2
	MOVD  sets+48(FP), R3
	CBZ   R1, done
	VMOVI $0xff, V19.B16
	VLD1  (R3), [V16.B16, V17.B16]
	VEOR  V19.B16, V16.B16, V16.B16
	VEOR  V19.B16, V17.B16, V17.B16
	MOVD  $0x8040201008040201, R3
	VDUP  R3, V18.D2
	VMOVI $'A', V20.B16
	VMOVI $('Z'-'A'), V21.B16
	VMOVI $('a'-'A'), V22.B16
	VMOVI $0x8f, V23.B16

block:
	VLD4   (R2), [V0.B16, V1.B16, V2.B16, V3.B16]
	FOLD(V0, V24, V28)
	FOLD(V1, V25, V29)
	FOLD(V2, V26, V30)
	FOLD(V3, V27, V31)
	VST4.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R2)
	GATHER(V24, V25, V26, V27)
	GATHER(V28, V29, V30, V31)
	VUZP1  V31.B16, V27.B16, V4.B16
	VEOR   V19.B16, V4.B16, V4.B16
	VST1.P [V4.B16], 16(R0)
	SUBS   $1, R1
	BGT    block

done:
	RET
