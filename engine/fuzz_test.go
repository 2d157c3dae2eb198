package engine_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/format"
)

// exercise puts a well-sealed file of any content to every use. Errors are fine; a panic, a huge allocation or an absurd answer is not.
func exercise(t *testing.T, dir string, file []byte) {
	const mostBytes = 512 << 20
	path := filepath.Join(dir, "model")
	mustSucceed(t, os.WriteFile(path, file, 0o600))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	posts := []engine.Post{{}, {Text: strings.Repeat(smallPaper.posts()[0].Text+" ", 40)}}
	for _, post := range smallAdaptive.posts()[:12] {
		posts = append(posts, postOf(post))
	}
	for _, o := range []engine.Options{
		{}, {Kernels: engine.OnDemand, CacheMB: 1, Top: 3}, {Kernels: engine.OnDemand, CacheMB: 1, Classifier: engine.KullbackLeibler, Point: engine.Midpoint},
	} {
		m, err := engine.Open(path, o)
		if err != nil {
			continue
		}
		_, _ = m.Info()
		sound := m.Verify(t.Context()) == nil
		for _, post := range posts {
			e, err := m.Locate(post)
			if err != nil && sound && !isRefusal(err) || err == nil && !(e.Valid() && e.Confidence >= 0 && e.Confidence <= 1 && e.RadiusKm >= 0 && e.RadiusKm < 21000) {
				t.Errorf("%+v gave %+v, %v", o, e, err)
			}
		}
		mustSucceed(t, m.Close())
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > mostBytes {
		t.Errorf("a file of %d bytes took %d MB", len(file), (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func bothModelFiles(t testing.TB) [2][]byte {
	return [2][]byte{fileBytes(t, smallPaper.path(t)), fileBytes(t, smallAdaptive.path(t))}
}

// FuzzModelSections replaces a stretch of one section, and repairs the checksums.
func FuzzModelSections(f *testing.F) {
	files, dir := bothModelFiles(f), f.TempDir()
	for section := range uint8(19) {
		f.Add(section%2, section, uint16(0), uint16(4), []byte{0xff, 0xff, 0xff, 0x7f})
		if !testing.Short() {
			f.Add(1-section%2, section, uint16(9), uint16(1), []byte{3})
			f.Add(1-section%2, section, uint16(8), uint16(math.MaxUint16), []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, method, section uint8, at, length uint16, patch []byte) {
		m, err := format.Parse(files[method%2])
		mustSucceed(t, err)
		exercise(t, dir, resealed(t, files[method%2], m.Sections()[int(section)%len(m.Sections())].Name, func(data []byte) []byte {
			start := int(at) % (len(data) + 1)
			if length%4 == 0 { // few changes of size get past the first checks
				length = uint16(len(patch))
			}
			return slices.Replace(data, start, min(start+int(length), len(data)), patch...)
		}))
	})
}

var jsonNumber = regexp.MustCompile(`[:\[,]-?[0-9][0-9.e+-]*`)

// withNumbers gives a value to count numbers of the settings, from the first on.
func withNumbers(t testing.TB, file []byte, first, count int, value float64) []byte {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	return resealed(t, file, "settings", func(settings []byte) []byte {
		i := -first % (len(jsonNumber.FindAll(settings, -1)) + 1)
		return jsonNumber.ReplaceAllFunc(settings, func(number []byte) []byte {
			if i++; i > 0 && i <= count {
				return append([]byte{number[0]}, text...)
			}
			return number
		})
	})
}

// FuzzModelSettings gives absurd values to the settings and to the methods' parameters.
func FuzzModelSettings(f *testing.F) {
	files, dir := bothModelFiles(f), f.TempDir()
	values := []float64{1e308, -1e308, 0, -1, 1800, 5e-324, 1e5, -1e5, 1 << 62}
	f.Add(uint8(1), uint16(5), uint8(1), 1e18) // near_km, which became the radius
	for i := range shortOr(9, 160) {
		f.Add(uint8(0), uint16(i%15), uint8(1), values[i%len(values)])
		f.Add(uint8(1), uint16(i*37), uint8(1+i%4*9), values[i%len(values)])
	}
	f.Fuzz(func(t *testing.T, method uint8, first uint16, count uint8, value float64) {
		exercise(t, dir, withNumbers(t, files[method%2], int(first), int(count), value))
	})
}

func TestAbsurdWeightsAreRefused(t *testing.T) {
	for _, name := range []string{"prior", "length"} {
		path := scratchFile(t, resealed(t, bothModelFiles(t)[1], "settings", func(settings []byte) []byte {
			return regexp.MustCompile(`"`+name+`":\{[^}]*`).ReplaceAll(settings, []byte(`"`+name+`":{"documents":1e308,"words":-1e308`))
		}))
		if _, err, _ := useDamaged(t, path, engine.Options{}, smallAdaptive.posts()); !isRefusal(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnAdaptiveModelCannotPointBeyondItsCells(t *testing.T) {
	file := bothModelFiles(t)[1]
	m, err := format.Parse(file)
	mustSucceed(t, err)
	beyond := format.Observations{Sites: []uint32{uint32(m.Settings.Shape.Slots())}, Counts: []uint32{1}}
	draft := format.Draft{Settings: m.Settings, Cells: m.Cells, Vocabulary: format.NewVocabulary(1), Observations: beyond.AppendTo(nil)}
	draft.Sites.Lat = make([]float32, m.Settings.Shape.Slots()+1)
	draft.Sites.Lon, draft.Offsets = draft.Sites.Lat, []uint64{0, uint64(len(draft.Observations))}
	mustSucceed(t, draft.Vocabulary.Add([]byte(strings.Fields(smallAdaptive.posts()[0].Text)[0]), 0))
	crafted, err := draft.Model()
	mustSucceed(t, err)
	var out strings.Builder
	_, _, err = crafted.Write(&out, nil)
	mustSucceed(t, err)
	exercise(t, t.TempDir(), []byte(out.String()))
}
