package format

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unhex(t testing.TB, digits string) []byte {
	data, err := hex.DecodeString(strings.Join(strings.Fields(digits), ""))
	check(t, err)
	return data
}

var tinyShape = Shape{Tiles: 32, TileCells: 32, ValueBytes: 1}

const (
	longKey      = "thirteen-byte"
	tinySections = 19
)

// tinyDraft has one cell, two sites, and a short and a long key that share a row.
func tinyDraft(t testing.TB) *Draft {
	d := &Draft{
		Settings: Settings{Method: "m", Recipe: Recipe{Tokenizer: "t", Unicode: "u", Gazetteer: "g"}, GridRows: 2, Shape: tinyShape, FullestCell: 5, Parameters: []byte("{}")},
		Cells:    NewCells(tinyShape), Sites: Sites{Lat: []float32{1, 2}, Lon: []float32{-2, 0.5}}, Vocabulary: NewVocabulary(2),
	}
	d.Cells.Set(0, 5, 45, -45, 2, 4)
	d.Cells.Profiles[0] = 1
	d.Cells.Affinity = append([]float32{0.5}, make([]float32, 1023)...)
	d.Cells.Candidates.Add(5)
	d.Cells.Region, d.Cells.RegionKeys = append([]uint32{1}, make([]uint32, 1023)...), []string{"A.1", "B.2"}
	d.Observations = (&Observations{Class: 7, Note: 129, Sites: []uint32{0, 1}, Counts: []uint32{1, 300}}).AppendTo(nil)
	d.Offsets = []uint64{0, uint64(len(d.Observations))}
	check(t, errors.Join(d.Vocabulary.Add([]byte("hi"), 0), d.Vocabulary.Add([]byte(longKey), IsName|ContinuesName)))
	return d
}

func tinyFile(t testing.TB) []byte {
	m, err := tinyDraft(t).Model()
	check(t, err)
	row := tinyShape.NewRow(nil)
	row.Summary()[9] = 0xaa
	row.AddBlock(9)[1] = 0xbb
	var file bytes.Buffer
	_, _, err = m.Write(&file, func(add func([]byte) error) error { return add(row.Finish()) })
	check(t, err)
	return file.Bytes()
}

func TestATinyFileByteByByte(t *testing.T) {
	const settings = `{"method":"m","recipe":{"tokenizer":"t","unicode":"u","gazetteer":"g"},"grid_rows":2,"shape":{"tiles":32,"tile_cells":32,"value_bytes":1},` +
		`"fullest_cell":5,"parameters":{},"provenance":{"documents":0,"words":0,"shareable":false}}`
	zeros := func(n int) string { return strings.Repeat("00", n) }
	column := func(first string) string { return first + zeros(4*1023) }
	word := func(n uint64) string { return hex.EncodeToString(little.AppendUint64(nil, n)) }

	// The table is one line, so the keys lie in the order that they were added.
	slots := []string{"6869" + zeros(10) + "00000020", "74" + word(xxhash.Sum64String(longKey))[:14] + "00000000 000000fa", zeros(16), zeros(16)}

	want, contents := unhex(t, "89 47 45 4f 4b 44 45 0a  02000000 00000000"), ""
	for _, s := range [][2]string{
		{"settings", hex.EncodeToString([]byte(settings))},
		{"cells.candidates", "3a300000 01000000  0000 0000  10000000  0500"},
		{"cells.number", "05000000" + strings.Repeat("ffffffff", 1023)},
		{"cells.region", column("01000000")},
		{"regions", "412e31 0a 422e32"},
		{"cells.lat", column("00003442")},
		{"cells.lon", column("000034c2")},
		{"cells.documents", column("00000040")},
		{"cells.words", column("00008040")},
		{"cells.profiles", column("0000803f")},
		{"tiles.affinity", column("0000003f")},
		{"sites.lat", "0000803f 00000040"},
		{"sites.lon", "000000c0 0000003f"},
		{"vocabulary.slots", strings.Join(slots, "")},
		{"vocabulary.keys", "0d" + hex.EncodeToString([]byte(longKey))},
		{"observations.offsets", word(0) + word(7)},
		{"observations", "67 8101  00  01 ac02"},
		{"rows", zeros(9) + "aa" + zeros(22) + "00020000 00000000" + zeros(24) + "00bb" + zeros(30) + zeros(32)},
		{"rows.offsets", word(0) + word(128)},
	} {
		want = append(want, make([]byte, -len(want)&63)...)
		data := unhex(t, s[1])
		contents += hex.EncodeToString([]byte(s[0])) + zeros(24-len(s[0])) + word(uint64(len(want))) + word(uint64(len(data)))
		want = append(want, data...)
	}
	tail := unhex(t, contents+word(uint64(len(want)))+word(tinySections))
	for page := range slices.Chunk(want, 16384) {
		want = little.AppendUint64(want, xxhash.Sum64(page))
	}
	want = little.AppendUint64(append(want, tail...), xxhash.Sum64(tail))

	got := tinyFile(t)
	for at := range max(len(got), len(want)) {
		if at >= min(len(got), len(want)) || got[at] != want[at] {
			t.Fatalf("from byte %d: got % .40x, want % .40x", at, got[at:], want[at:])
		}
	}
}

func TestTheSpecificationMatchesRealBytes(t *testing.T) {
	page, err := os.ReadFile("../docs/format.md")
	check(t, err)
	rowsUnder := func(heading string) [][]string {
		_, part, _ := strings.Cut(string(page), "\n## "+heading+"\n")
		part, _, _ = strings.Cut(part, "\n## ")
		return regexp.MustCompile("(?m)^\\| `?([^|`]+)`? \\| `([^|`]+)`").FindAllStringSubmatch(part, -1)
	}
	file := tinyFile(t)
	m, err := Parse(file)
	check(t, err)

	var documented, written []string
	for _, row := range rowsUnder("Sections") {
		documented = append(documented, row[1])
	}
	for _, s := range m.Sections() {
		written = append(written, s.Name)
	}
	if !slices.Equal(documented, written) {
		t.Errorf("the page lists the sections %q, and a file has %q", documented, written)
	}

	constants := map[string]any{
		"Magic": fmt.Sprintf("% x", file[:8]), "Version": little.Uint32(file[8:]), "Header": headerBytes, "Alignment": lineBytes, "Page": pageBytes,
		"Contents entry": entryBytes, "Section name": nameBytes, "Footer": footerBytes, "Vocabulary slot": slotBytes, "Short key": shortBytes,
		"Row number": bits.Len(rowMask), "No cell": fmt.Sprintf("%x", m.Cells.Number[1]),
	}
	for _, row := range rowsUnder("Constants") {
		if want := fmt.Sprint(constants[row[1]]); row[2] != want {
			t.Errorf("%s: the page says %s, and the code %s", row[1], row[2], want)
		}
		delete(constants, row[1])
	}
	if len(constants) > 0 {
		t.Errorf("the page lacks %v", constants)
	}
	settings, err := m.readAll(settingsSection)
	check(t, err)
	for _, name := range regexp.MustCompile(`"(\w+)":`).FindAllSubmatch(settings, -1) {
		if !bytes.Contains(page, []byte("`"+string(name[1])+"`")) {
			t.Errorf("the page lacks the setting %s", name[1])
		}
	}
}

func TestVerifyCatchesEveryFlipAndCut(t *testing.T) {
	file, step := tinyFile(t), 1
	if testing.Short() {
		step = 37
	}
	for at := 0; at < len(file); at += step {
		file[at] ^= 1 << (at % 8)
		for name, damaged := range map[string][]byte{"cut": file[:at], "flip": file} {
			m, err := Parse(damaged)
			if err == nil {
				err = m.Verify(t.Context())
			}
			if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotModel) && !errors.Is(err, ErrVersion) {
				t.Fatalf("a %s at byte %d: got %v", name, at, err)
			}
		}
		file[at] ^= 1 << (at % 8)
	}
}

func lookUp(t *testing.T, m *Model, keys []string) []Word {
	var text []byte
	var spans []Span
	for _, key := range keys {
		text = append(text, key...)
		spans = append(spans, Span{uint32(len(text) - len(key)), uint32(len(text))})
	}
	words, err := m.NewFinder().Lookup(nil, append(text, bytes.Repeat([]byte{'x'}, KeyPadding)...), spans)
	check(t, err)
	return words
}

func TestVocabularyFindsItsKeysAndNoOthers(t *testing.T) {
	for _, n := range []int{1, 2, 7, 5000} {
		var present, absent []string
		for i := range n {
			key := strconv.Itoa(i) + strings.Repeat("é\x00k", 100)[:i%7*(i%41)]
			present, absent = append(present, key), append(absent, key+"\x00\x00!"[:1+i%3], "-"+key)
		}
		absent = slices.DeleteFunc(absent, func(key string) bool { return slices.Contains(present, key) })
		d := tinyDraft(t)
		d.Vocabulary = NewVocabulary(n)
		for row, key := range present {
			check(t, d.Vocabulary.Add([]byte(key), uint32(row)))
		}
		m, err := d.Model()
		check(t, err)
		for range 2 { // the second time, the pages have been checked
			for i, word := range lookUp(t, m, slices.Concat(present, absent)) {
				if i >= n && word.ID != Unknown || i < n && (word.ID == Unknown || int(word.Row) != i || m.RowOf(word.ID) != word.Row || m.FirstByte(word.ID) != present[i][0]) {
					t.Fatalf("key %d, with %d present: got %v", i, n, word)
				}
			}
		}
		listed := make([]string, n)
		check(t, m.EachWord(func(key []byte, word Word) error {
			listed[word.Row] += string(key)
			return nil
		}))
		if !slices.Equal(listed, present) {
			t.Errorf("%d keys: EachWord lists others", n)
		}
	}
}

func TestObservationsComeBackAsTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var in, out Observations
	for _, gap := range []uint32{1, 2, 50, 100_000} { // runs, bitmaps, arrays, many containers
		for _, n := range []int{1, 3, leastBitmap - 1, leastBitmap, 9000} {
			in.Class, in.Note, in.Sites, in.Counts = uint8(n)&^(noted|asList), []uint32{0, 1, math.MaxUint32}[random.IntN(3)], nil, nil
			for site := uint32(0); len(in.Sites) < n; site += 1 + random.Uint32N(gap) {
				in.Sites, in.Counts = append(in.Sites, site), append(in.Counts, []uint32{1, 1, 2, math.MaxUint32}[random.IntN(4)])
			}
			record, last := in.AppendTo(nil), int(in.Sites[n-1])
			if !out.decode(record, last+1) || out.Class != in.Class || out.Note != in.Note || !slices.Equal(out.Sites, in.Sites) || !slices.Equal(out.Counts, in.Counts) {
				t.Errorf("%d sites, up to %d apart, came back otherwise", n, gap)
			}
			if out.decode(record, last) {
				t.Errorf("%d sites, up to %d apart: the last is out of range, and was let through", n, gap)
			}
		}
	}
}

func manySites() *Observations {
	o := &Observations{Class: 7, Counts: slices.Repeat([]uint32{1}, leastBitmap)}
	for site := range uint32(leastBitmap) {
		o.Sites = append(o.Sites, 5+site)
	}
	o.Counts[1] = 300
	return o
}

func TestARecordOfManySitesByteByByte(t *testing.T) {
	// The class; a bitmap of one container, with one run; then one site to skip, and a count.
	if got, want := manySites().AppendTo(nil), unhex(t, "07  3b300000 01 0000 ff03 0100 0500 ff03  01 ac02"); !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

func FuzzObservations(f *testing.F) {
	for _, sites := range [][]uint32{{3}, {1, 2, 3, 4, 5, 6, 7}, {9, 70_000, 140_000, 200_000}} {
		f.Add((&Observations{Note: sites[0] / 4 << 20, Sites: sites, Counts: sites}).AppendTo(nil))
	}
	f.Add(manySites().AppendTo(nil))
	f.Fuzz(func(t *testing.T, record []byte) {
		const siteCount = 1 << 18
		var o Observations
		if o.decode(record, siteCount) && (len(o.Sites) != len(o.Counts) || !slices.IsSorted(o.Sites) || slices.Max(o.Sites) >= siteCount || slices.Min(o.Counts) == 0) {
			t.Errorf("let through %v with counts %v", o.Sites, o.Counts)
		}
	})
}

func TestRowsFindTheirBlocks(t *testing.T) {
	shape := Shape{Tiles: 96, TileCells: 32, ValueBytes: 2}
	builder := shape.NewRow(make([]byte, RowAlign))
	for tile := range shape.Tiles {
		if builder.AddBlock(tile)[63] = byte(tile); tile%3 != 2 {
			builder.DropBlock(tile)
		}
	}
	row := builder.Finish()[RowAlign:]
	for tile := range shape.Tiles {
		finder := shape.Finder(tile)
		if start, found := finder.Find(row); found != (tile%3 == 2) || found && row[start+63] != byte(tile) {
			t.Errorf("tile %d: found %v at %d", tile, found, start)
		}
	}
	if !shape.validRow(row) || shape.validRow(row[:len(row)-RowAlign]) || shape.validRow(row[:RowAlign]) {
		t.Error("only the whole row is valid")
	}
	for bit := range 8 * shape.Tiles / 4 {
		wrong := slices.Clone(row)
		if wrong[shape.Tiles+bit/8] ^= 1 << (bit % 8); shape.validRow(wrong) {
			t.Errorf("a flip of bit %d of the directory was let through", bit)
		}
	}
}

// Large writes are split, and the checksums of their pages have to line up all the same.
func TestASectionLargerThanAWrite(t *testing.T) {
	d := tinyDraft(t)
	d.Vocabulary.keys = append(d.Vocabulary.keys, bytes.Repeat([]byte("abc"), writeBytes/2)...)
	m, err := d.Model()
	check(t, err)
	check(t, m.Verify(t.Context()))
	if keys, err := m.readAll(keysSection); err != nil || !bytes.Equal(keys, d.Vocabulary.keys) {
		t.Errorf("the section came back otherwise: %v", err)
	}
	if _, _, err := m.Write(fullDisk{}, nil); !errors.Is(err, errFull) {
		t.Errorf("writing to a full disk: got %v", err)
	}
}

type fullDisk struct{}

var errFull = errors.New("full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

// FuzzContents changes the table of contents and the footer, and repairs their checksum.
func FuzzContents(f *testing.F) {
	whole := tinyFile(f)
	start := len(whole) - footerBytes - tinySections*entryBytes
	for entry := range uint16(tinySections + 1) {
		f.Add(entry*entryBytes, []byte{'x'})
		f.Add(entry*entryBytes+nameBytes, []byte{0x40, 0})
		f.Add(entry*entryBytes+nameBytes+8, bytes.Repeat([]byte{0xff}, 8))
	}
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		file := slices.Clone(whole)
		contents := file[start : len(file)-8]
		copy(contents[int(at)%len(contents):], patch)
		little.PutUint64(file[len(file)-8:], xxhash.Sum64(contents))
		m, err := Parse(file)
		if err == nil {
			err = m.Verify(t.Context())
		}
		if err == nil {
			lookUp(t, m, []string{"hi", longKey, "absent"})
		} else if !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
	})
}
