package engine_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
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
	posts = append(posts, engine.Post{Text: "long beach newark žluť"}, engine.Post{Location: "Newark, NJ", Lang: "en"}, engine.Post{Text: "Yokohama", Location: "Japan"})
	for _, o := range []engine.Options{
		{CacheMB: 1}, {Kernels: engine.OnDemand, CacheMB: 1, Top: 3}, {CacheMB: 1, Top: 2, Within: regionOf(t, "-130,10,-60,60")},
		{Kernels: engine.OnDemand, CacheMB: 1, Classifier: engine.KullbackLeibler, Point: engine.Midpoint},
	} {
		m, err := engine.Open(path, o)
		if err != nil {
			continue
		}
		_, _ = m.Info()
		sound := m.Verify(t.Context()) == nil
		for _, post := range posts {
			e, err := m.Locate(post)
			if err != nil && sound && !isRefusal(err) || err == nil && !(e.Valid() && areProbabilities(e) && e.RadiusKm >= 0 && e.RadiusKm < 21000) {
				t.Errorf("%+v gave %+v, %v", o, e, err)
			}
		}
		switch o.Top { // each further use once is enough
		case 3:
			useOnFiles(t, m, dir)
		case 0:
			_, _ = m.Explain(posts[len(posts)-1], 2)
			_, _ = m.TypicalWords(t.Context(), engine.TypicalOptions{Centre: synthetic.Globe().Towns[0], Profiles: true})
		}
		mustSucceed(t, m.Close())
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > mostBytes {
		t.Errorf("a file of %d bytes took %d MB", len(file), (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

// useOnFiles takes the ways that only a whole input does: the fit, pooled authors who mention each other, and counts.
func useOnFiles(t *testing.T, m *engine.Model, dir string) {
	posts, in := smallAdaptive.posts(), engine.Input{Paths: []string{filepath.Join(dir, "posts.tsv")}, ByUser: true}
	for i := range posts {
		posts[i].Text += " @friend" + strconv.Itoa(i%9)
	}
	mustSucceed(t, os.WriteFile(in.Paths[0], synthetic.TSV(posts), 0o600))
	if fitted, err := m.With(engine.Options{Fit: true}); err == nil {
		_, _, _ = fitted.Evaluate(t.Context(), in)
		_, _, _ = fitted.Count(t.Context(), in, engine.CountOptions{}, engine.Shard{})
	}
}

func areProbabilities(e engine.Estimate) bool {
	all := []float64{e.Confidence, e.CountryConfidence, e.RegionConfidence, e.PlaceConfidence}
	for _, c := range e.Top {
		all = append(all, c.Probability)
	}
	return !slices.ContainsFunc(all, func(p float64) bool { return !(p >= 0 && p <= 1) })
}

// modelFiles are a paper model, an adaptive one, and an adaptive one of the first version.
func modelFiles(t testing.TB) [3][]byte {
	return [...][]byte{
		fileBytes(t, smallPaper.path(t)), fileBytes(t, smallAdaptive.path(t)), fileBytes(t, storedModelPath("testdata/v1", smallAdaptive, engine.Precomputed)),
	}
}

// FuzzModelSections replaces a stretch of one section, and repairs the checksums.
func FuzzModelSections(f *testing.F) {
	files, dir := modelFiles(f), f.TempDir()
	for section := range uint8(19) {
		f.Add(section%2, section, uint16(0), uint16(4), []byte{0xff, 0xff, 0xff, 0x7f})
		if !testing.Short() {
			f.Add(1-section%2, section, uint16(9), uint16(1), []byte{3})
			f.Add(1-section%2, section, uint16(8), uint16(math.MaxUint16), []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, method, section uint8, at, length uint16, patch []byte) {
		m, err := format.Parse(files[method%3])
		mustSucceed(t, err)
		exercise(t, dir, resealed(t, files[method%3], m.Sections()[int(section)%len(m.Sections())].Name, func(data []byte) []byte {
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
	files, dir := modelFiles(f), f.TempDir()
	values := []float64{1e308, -1e308, 0, -1, 1800, 5e-324, 1e5, -1e5, 1 << 62}
	f.Add(uint8(1), uint16(5), uint8(1), 1e18) // near_km, which became the radius
	for i := range shortOr(9, 160) {
		f.Add(uint8(0), uint16(i%15), uint8(1), values[i%len(values)])
		f.Add(uint8(1+i%5/4), uint16(i*37), uint8(1+i%4*9), values[i%len(values)])
	}
	f.Fuzz(func(t *testing.T, method uint8, first uint16, count uint8, value float64) {
		exercise(t, dir, withNumbers(t, files[method%3], int(first), int(count), value))
	})
}

// Each change is to every word, cell or row at once, so that the posts meet it.
func TestMalformedRegionsMarksNotesAndRows(t *testing.T) {
	file, dir, random := modelFiles(t)[1], t.TempDir(), rand.New(rand.NewPCG(3, 3))
	everyNumber := func(stride, offset int, change func(uint32) uint32) func([]byte) []byte {
		return func(data []byte) []byte {
			for at := offset; at+4 <= len(data); at += stride {
				binary.LittleEndian.PutUint32(data[at:], change(binary.LittleEndian.Uint32(data[at:])))
			}
			return data
		}
	}
	everyWord := func(change func(uint32) uint32) func([]byte) []byte {
		const lengthBits = 0xf << 28
		return everyNumber(16, 12, func(n uint32) uint32 { return n&lengthBits | change(n)&^lengthBits })
	}
	replace := func(pattern, with string) func([]byte) []byte {
		return func(data []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(data, []byte(with)) }
	}
	const marks = format.IsName | format.StartsName | format.ContinuesName
	for section, changes := range map[string][]func([]byte) []byte{
		"regions": {replace(`.+`, ""), replace(`.+`, "U"), replace(`.+`, "US.NJ"), replace(`[A-Z]`, "\xff"), replace(`\n`, "")},
		"cells.region": {
			replace(`(?s).`, ""), everyNumber(4, 0, func(uint32) uint32 { return 0 }), everyNumber(4, 0, func(uint32) uint32 { return random.Uint32N(9) }),
			everyNumber(4, 0, func(uint32) uint32 { return math.MaxUint32 }),
		},
		"cells.documents": {everyNumber(4, 0, func(uint32) uint32 { return 0 }), everyNumber(4, 0, func(uint32) uint32 { return math.Float32bits(1e30) })},
		"cells.number":    {everyNumber(4, 0, func(n uint32) uint32 { return []uint32{n, format.NoCell}[random.IntN(2)] })},
		"vocabulary.slots": {
			everyWord(func(n uint32) uint32 { return n | marks }), everyWord(func(n uint32) uint32 { return n | format.NoRow }),
			everyWord(func(n uint32) uint32 { return n&marks | random.Uint32N(500) }),
		},
		"rows.offsets": {
			func(data []byte) []byte { return data[:8] }, func(data []byte) []byte { return data[:100] }, func(data []byte) []byte { return data[:len(data)-4] },
			func(data []byte) []byte { return append(data, data[len(data)-8:]...) },
		},
		"settings": {
			replace(`,"gazetteer":"[^"]*"`, ""), replace(`"stems":true,`, ""), replace(`"posts-1"`, `"geoloc-1"`), replace(`"stems"`, `"repeats":true,"features":["a"],"stems"`),
			replace(`"calibration":.*\]\},"prov`, `"calibration":[]},"prov`), replace(`"bandwidths_km":\[0`, `"bandwidths_km":[-1`),
		},
	} {
		for _, change := range changes[:shortOr(1, len(changes))] {
			changed := resealed(t, file, section, change)
			if bytes.Equal(changed, file) {
				t.Errorf("a change to %s changes nothing", section)
			}
			exercise(t, dir, changed)
		}
	}
	for range shortOr(1, 8) {
		exercise(t, dir, withObservations(t, file, func(o *format.Observations) {
			o.Class, o.Note = uint8(random.IntN(24)+128*random.IntN(2)), random.Uint32()
		}))
	}
}

// withObservations is a model with every record changed, and without rows.
func withObservations(t *testing.T, file []byte, change func(*format.Observations)) []byte {
	m, err := format.Parse(file)
	mustSucceed(t, err)
	var records []byte
	var o format.Observations
	offsets := make([]byte, 8)
	for row := range uint32(m.RowCount()) {
		mustSucceed(t, m.ReadObservations(&o, row))
		change(&o)
		records = o.AppendTo(records)
		offsets = binary.LittleEndian.AppendUint64(offsets, uint64(len(records)))
	}
	for name, data := range map[string][]byte{"observations": records, "observations.offsets": offsets, "rows": nil, "rows.offsets": nil} {
		file = resealed(t, file, name, func([]byte) []byte { return data })
	}
	return file
}

func TestAbsurdWeightsAreRefused(t *testing.T) {
	for _, name := range []string{"prior", "length"} {
		path := scratchFile(t, resealed(t, modelFiles(t)[1], "settings", func(settings []byte) []byte {
			return regexp.MustCompile(`"`+name+`":\{[^}]*`).ReplaceAll(settings, []byte(`"`+name+`":{"documents":1e308,"words":-1e308`))
		}))
		if _, err, _ := useDamaged(t, path, engine.Options{}, smallAdaptive.posts()); !isRefusal(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnAdaptiveModelCannotPointBeyondItsCells(t *testing.T) {
	file := modelFiles(t)[1]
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
