// NEON instructions that Go's assembler lacks. Operands are the numbers of V
// registers, in Go's order: the destination is last. Lanes are 32 bits wide.

#define ENCODE(opcode, m, n, d) WORD $((opcode) | (m)<<16 | (n)<<5 | (d))

#define SMLAL(m, n, d)  ENCODE(0x0e608000, m, n, d) // d += n·m, from their first four 16-bit lanes
#define SMLAL2(m, n, d) ENCODE(0x4e608000, m, n, d) // the same from their last four
#define IMUL(m, n, d)   ENCODE(0x4ea09c00, m, n, d) // d = n·m, called MUL by Arm
#define SMAX(m, n, d)   ENCODE(0x4ea06400, m, n, d) // d = max(n, m)
#define SMAXV(n, d)     ENCODE(0x4eb0a800, 0, n, d) // d[0] = the largest lane of n
#define CMGE(m, n, d)   ENCODE(0x4ea03c00, m, n, d) // d = all ones where n >= m
#define USHL(m, n, d)   ENCODE(0x6ea04400, m, n, d) // d = n << the signed low byte of m
#define SCVTF(n, d)     ENCODE(0x4e21d800, 0, n, d) // d = float32(n)
#define FADD(m, n, d)   ENCODE(0x4e20d400, m, n, d) // d = n + m
#define FSUB(m, n, d)   ENCODE(0x4ea0d400, m, n, d) // d = n − m
#define FMUL(m, n, d)   ENCODE(0x6e20dc00, m, n, d) // d = n·m

// FILL puts a constant in every lane of v, by way of R15.
#define FILL(bits, v) \
	MOVW $(bits), R15 \
	VDUP R15, v.S4
