package inflate

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	"geokde/kernels"
)

func eachISA(t *testing.T, test func(*testing.T)) {
	before := kernels.InstructionSet()
	defer func() { _ = kernels.UseInstructionSet(before) }()
	for _, name := range kernels.InstructionSets() {
		if err := kernels.UseInstructionSet(name); err != nil {
			t.Fatal(err)
		}
		t.Run(name, test)
	}
}

// sample has bytes of very unequal frequency, which take the longest codes, and matches at all distances.
func sample(size int) (data []byte) {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	for len(data) < size {
		if data = append(data, byte(random.ExpFloat64()*12)); random.IntN(4) == 0 {
			distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
			for range random.IntN(1 << random.IntN(10)) {
				data = append(data, data[len(data)-distance])
			}
		}
	}
	return data
}

func deflated(data []byte, level int) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, level)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Name, w.Comment, w.Extra = "posts.json", "May", []byte{0, 1, 0}
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func inflated(source io.Reader) ([]byte, error) {
	r := NewReader(source)
	defer func() { _ = r.Close() }()
	return io.ReadAll(r)
}

func TestEveryLevelComesBack(t *testing.T) {
	for _, size := range []int{0, 9, 3000, 700_000} {
		data := sample(size)
		for _, level := range []int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.DefaultCompression} {
			packed := deflated(data, level)
			eachISA(t, func(t *testing.T) {
				for _, source := range []io.Reader{iotest.DataErrReader(bytes.NewReader(packed)), bytes.NewReader(packed), iotest.OneByteReader(bytes.NewReader(packed))} {
					if got, err := inflated(source); err != nil || !bytes.Equal(got, data) {
						t.Errorf("level %d: %d of %d bytes, %v", level, len(got), len(data), err)
					}
				}
			})
		}
	}
}

func checkAgainstStandardLibrary(t *testing.T, packed []byte) {
	want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	got, err := inflated(bytes.NewReader(packed))
	if (err == nil) != (wantErr == nil) || !bytes.HasPrefix(got, want) || err == nil && len(got) != len(want) {
		t.Fatalf("%x: %d bytes and %v, want %d and %v", packed, len(got), err, len(want), wantErr)
	}
}

func TestEveryCutAndEveryChangedBit(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for _, packed := range [][]byte{deflated(sample(2000), 6), deflated([]byte("a fixed code, a fixed code, and some more of a fixed code"), 6), deflated(sample(9), 0)} {
			for i := range packed {
				if _, err := inflated(bytes.NewReader(packed[:i])); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("cut at %d: %v", i, err)
				}
				checkAgainstStandardLibrary(t, packed[:i])
				for bit := range 8 {
					changed := slices.Clone(packed)
					changed[i] ^= 1 << bit
					checkAgainstStandardLibrary(t, changed)
				}
			}
		}
	})
}

func FuzzReader(f *testing.F) {
	for _, size := range []int{0, 40, 400, 4000} {
		f.Add(deflated(sample(size), 6))
	}
	f.Fuzz(checkAgainstStandardLibrary)
}

func TestGzipMembersAndTheirFaults(t *testing.T) {
	one, zeros := gzipped([]byte("one")), make([]byte, 9)
	wrongSum := slices.Clone(one)
	wrongSum[len(one)-6]++
	for name, c := range map[string]struct {
		file []byte
		want string
		err  error
	}{
		"joined":      {slices.Concat(one, gzipped(nil), gzipped([]byte("two"))), "onetwo", nil},
		"padded":      {slices.Concat(one, zeros, one, zeros), "oneone", nil},
		"garbage":     {slices.Concat(one, []byte("garbage")), "one", ErrHeader},
		"wrong sum":   {wrongSum, "one", ErrChecksum},
		"cut trailer": {one[:len(one)-1], "one", io.ErrUnexpectedEOF},
		"cut header":  {slices.Concat(one, one[:20]), "one", io.ErrUnexpectedEOF},
	} {
		g, err := NewGzip(bytes.NewReader(c.file))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(g); string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestWhatWasFlushedIsReadWithoutWaiting(t *testing.T) {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, 6)
	_, _ = w.Write([]byte("a line\n"))
	_ = w.Flush()
	packed.WriteString("not asked for")
	source, got := iotest.OneByteReader(&packed), make([]byte, len("a line\n"))
	if _, err := io.ReadFull(NewReader(source), got); err != nil || string(got) != "a line\n" || packed.Len() < len("not asked for") {
		t.Errorf("%q, %v, with %d bytes unread", got, err, packed.Len())
	}
}
