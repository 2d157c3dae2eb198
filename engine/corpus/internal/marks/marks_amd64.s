//go:build !purego

#include "textflag.h"

// A byte's class is the AND of a table entry for each of its nibbles.
// Bits 0 to 3 say that it may follow a backslash: "/ then \ then bfn then rtu.
// Bits 4 and 5 say that it is a hexadecimal digit: 0-9 then A-F and a-f.
DATA lowNibbles<>+0(SB)/8, $0x10343838303d3010
DATA lowNibbles<>+8(SB)/8, $0x0104000200001010
GLOBL lowNibbles<>(SB), RODATA|NOPTR, $16
DATA highNibbles<>+0(SB)/8, $0x0824022010010000
DATA highNibbles<>+8(SB)/8, $0
GLOBL highNibbles<>(SB), RODATA|NOPTR, $16

// SPLAT fills a register with the byte in AX.
#define SPLAT(x, y) \
	VMOVQ AX, x; \
	VPBROADCASTB x, y

// JOIN gathers the comparisons in Y4 and Y5 into one mask.
#define JOIN(mask) \
	VPMOVMSKB Y4, mask; \
	VPMOVMSKB Y5, AX;   \
	SHLQ $32, AX;       \
	ORQ AX, mask

#define EQUAL(y, mask) \
	VPCMPEQB y, Y0, Y4; \
	VPCMPEQB y, Y1, Y5; \
	JOIN(mask)

#define QUOTE_OR_CONTROL(in, out) \
	VPMINUB Y9, in, out;   \
	VPCMPEQB in, out, out; \
	VPCMPEQB Y7, in, Y2;   \
	VPOR Y2, out, out

#define CLASSIFY(in, out) \
	VPSRLW $4, in, out;    \
	VPAND Y11, out, out;   \
	VPSHUFB out, Y14, out; \
	VPSHUFB in, Y13, Y4;   \
	VPAND Y4, out, out

#define OUTSIDE_CLASSES(classes, mask) \
	VPAND classes, Y2, Y4; \
	VPAND classes, Y3, Y5; \
	VPCMPEQB Y6, Y4, Y4;   \
	VPCMPEQB Y6, Y5, Y5;   \
	JOIN(mask)

// func jsonBlocksAVX2(set, data []byte) int
TEXT ·jsonBlocksAVX2(SB), NOSPLIT, $0-56
	MOVQ set_base+0(FP), DI
	MOVQ data_base+24(FP), SI
	MOVQ data_len+32(FP), R8
	ANDQ $~63, R8
	VPXOR Y6, Y6, Y6
	MOVQ $0x22, AX // quote
	SPLAT(X7, Y7)
	MOVQ $0x5c, AX // backslash
	SPLAT(X8, Y8)
	MOVQ $0x1f, AX // the last control character
	SPLAT(X9, Y9)
	MOVQ $0x75, AX // u
	SPLAT(X10, Y10)
	MOVQ $0x0f, AX // a nibble, and the classes of escapes
	SPLAT(X11, Y11)
	MOVQ $0x30, AX // the classes of hexadecimal digits
	SPLAT(X12, Y12)
	VBROADCASTI128 lowNibbles<>(SB), Y13
	VBROADCASTI128 highNibbles<>(SB), Y14
	MOVQ $0xaaaaaaaaaaaaaaaa, R13
	XORQ CX, CX   // the block's offset
	XORQ R9, R9   // the last offset outside an escape
	XORQ R10, R10 // 1 if the block's first byte is escaped
	XORQ R11, R11 // which of its first bytes must be hexadecimal

block:
	CMPQ CX, R8
	JAE  done
	VMOVDQU (SI)(CX*1), Y0
	VMOVDQU 32(SI)(CX*1), Y1

	// BX = the escaped bytes. A subtraction carries through each run of
	// backslashes, and the odd bits tell whether its length is odd.
	EQUAL(Y8, DX)
	ANDNQ DX, R10, AX
	LEAQ  (AX)(AX*1), BX
	ORQ   R13, BX
	SUBQ  AX, BX
	XORQ  R13, BX
	MOVQ  DX, AX
	ANDQ  BX, AX
	ORQ   R10, DX
	XORQ  DX, BX
	SHRQ  $63, AX
	MOVQ  AX, R10

	QUOTE_OR_CONTROL(Y0, Y4)
	QUOTE_OR_CONTROL(Y1, Y5)
	JOIN(DX)
	ANDNQ DX, BX, DX
	MOVQ  DX, (DI)

	// R12 = the four bytes after each \u.
	EQUAL(Y10, DX)
	ANDQ BX, DX
	LEAQ (DX)(DX*1), R12
	LEAQ (R12)(R12*1), AX
	ORQ  AX, R12
	LEAQ (R12*4), AX
	ORQ  AX, R12
	ORQ  R11, R12
	SHRQ $60, DX
	MOVQ DX, R11
	SHRQ $1, DX
	ORQ  DX, R11
	MOVQ R11, DX
	SHRQ $2, DX
	ORQ  DX, R11

	// Leave a bad escape to Go.
	CLASSIFY(Y0, Y2)
	CLASSIFY(Y1, Y3)
	OUTSIDE_CLASSES(Y11, DX)
	ANDQ DX, BX
	OUTSIDE_CLASSES(Y12, DX)
	ANDQ R12, DX
	ORQ  DX, BX
	JNZ  done

	ADDQ    $64, CX
	ADDQ    $8, DI
	MOVQ    R10, AX
	ORQ     R11, AX
	CMOVQEQ CX, R9
	JMP     block

done:
	VZEROUPPER
	MOVQ R9, ret+48(FP)
	RET

#define ANY_OF_THREE(in, out) \
	VPCMPEQB Y7, in, out; \
	VPCMPEQB Y8, in, Y2;  \
	VPCMPEQB Y9, in, Y3;  \
	VPOR Y2, out, out;    \
	VPOR Y3, out, out

// func byteBlocksAVX2(set, data []byte, a, b, c byte) int
TEXT ·byteBlocksAVX2(SB), NOSPLIT, $0-64
	MOVQ set_base+0(FP), DI
	MOVQ data_base+24(FP), SI
	MOVQ data_len+32(FP), R8
	ANDQ $~63, R8
	MOVQ R8, ret+56(FP)
	MOVBLZX a+48(FP), AX
	SPLAT(X7, Y7)
	MOVBLZX b+49(FP), AX
	SPLAT(X8, Y8)
	MOVBLZX c+50(FP), AX
	SPLAT(X9, Y9)
	XORQ CX, CX

block:
	CMPQ CX, R8
	JAE  done
	VMOVDQU (SI)(CX*1), Y0
	VMOVDQU 32(SI)(CX*1), Y1
	ANY_OF_THREE(Y0, Y4)
	ANY_OF_THREE(Y1, Y5)
	JOIN(DX)
	MOVQ DX, (DI)
	ADDQ $64, CX
	ADDQ $8, DI
	JMP  block

done:
	VZEROUPPER
	RET
