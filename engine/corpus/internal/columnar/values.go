package columnar

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// appendLogical spells a value whose stored form would mislead, and reports whether it is one.
func appendLogical(out []byte, t parquet.Type, v parquet.Value) ([]byte, bool) {
	logical := t.LogicalType()
	if logical == nil {
		return out, false
	}
	switch logical := logical.Value.(type) {
	case *format.DecimalType:
		return appendDecimal(out, v, int(logical.Scale)), true
	case *format.DateType:
		return time.Unix(int64(v.Int32())*86400, 0).UTC().AppendFormat(out, time.DateOnly), true
	case *format.TimestampType:
		switch logical.Unit.Value.(type) {
		case *format.MilliSeconds:
			return appendTime(out, time.UnixMilli(v.Int64())), true
		case *format.MicroSeconds:
			return appendTime(out, time.UnixMicro(v.Int64())), true
		}
		return appendTime(out, time.Unix(0, v.Int64())), true
	case *format.IntType:
		if !logical.IsSigned && v.Kind() == parquet.Int32 {
			return strconv.AppendUint(out, uint64(v.Uint32()), 10), true
		} else if !logical.IsSigned {
			return strconv.AppendUint(out, v.Uint64(), 10), true
		}
	case *format.UUIDType:
		id := v.ByteArray()
		return fmt.Appendf(out, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]), true
	}
	return out, false
}

func appendTime(out []byte, t time.Time) []byte { return t.UTC().AppendFormat(out, time.RFC3339Nano) }

// appendFloat uses an exponent for numbers too large to have all their digits, so that a rounded id shows as one.
func appendFloat(out []byte, x float64, bits int) []byte {
	if math.Abs(x) < 1<<53 {
		return strconv.AppendFloat(out, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, x, 'E', -1, bits)
}

func appendDecimal(out []byte, v parquet.Value, scale int) []byte {
	const maxScale = 76 // of the widest decimal, in 256 bits
	start := len(out)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		out = strconv.AppendInt(out, v.Int64(), 10)
	} else {
		twosComplement := v.ByteArray()
		n := new(big.Int).SetBytes(twosComplement)
		if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
		}
		out = n.Append(out, 10)
	}
	if out[start] == '-' {
		start++
	}
	if scale <= 0 || scale > maxScale {
		return out
	}
	for len(out)-start <= scale {
		out = slices.Insert(out, start, '0')
	}
	return slices.Insert(out, len(out)-scale, '.')
}
