package engine_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
	"geokde/format"
)

var writeStored = flag.Bool("write-stored", false, "write the stored models of the current format version, and their answers")

// storedText has a key of every class, so that a change to a tokenizer shows.
const storedText = "Café’s #Straße @shop 東京タワー नमस्ते 🔥🇧🇷 fish&amp;chips https://example.org/a averyveryverylongword"

func storedPosts(seed uint64, authors, postsEach int) []synthetic.Post {
	posts := synthetic.Globe().Posts(seed, authors, postsEach)
	posts[0].Text, posts[0].Location, posts[0].Lang = storedText, "São Paulo, SP", "pt-BR"
	// Real names, so that a change to the reader of profiles or to the notes of names shows.
	names := [][2]string{{"Newark", "Newark, NJ"}, {"Yokohama", "Japan"}, {"St Albans", "London"}, {"Santo André", "Brasil"}, {"Long Beach", "California"}}
	for i := range posts[1:] {
		if town := int(posts[i+1].Zone[len("zone")] - 'a'); town < len(names) && len(posts[i+1].Zone) == len("zonea") && i%3 == 0 {
			posts[i+1].Text, posts[i+1].Location = posts[i+1].Text+" "+names[town][0], names[town][1]
		}
	}
	return posts
}

func writeStoredModels(t *testing.T, dir string) {
	mustSucceed(t, os.MkdirAll(dir, 0o755))
	mustSucceed(t, os.WriteFile(filepath.Join(dir, "posts.tsv"), synthetic.TSV(append(storedPosts(2, 20, 2), synthetic.Post{User: "x", Text: "unknown"})), 0o644))
	for _, f := range []*fixture{smallPaper, smallAdaptive} {
		o := f.options
		for _, o.Kernels = range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
			path := storedModelPath(dir, f, o.Kernels)
			_, err := engine.Train(t.Context(), postsInput(t, storedPosts(1, 30, 2)), path, o)
			mustSucceed(t, err)
			mustSucceed(t, os.WriteFile(filepath.Join(dir, f.name+"-answers.txt"), []byte(storedAnswers(t, dir, f, o.Kernels)), 0o644))
		}
	}
}

func storedModelPath(dir string, f *fixture, mode engine.Kernels) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%s.geokde", f.name, mode))
}

// storedAnswers has every bit of each number. It leaves out the names of places, which are not the model's.
func storedAnswers(t *testing.T, dir string, f *fixture, mode engine.Kernels) string {
	var text strings.Builder
	variant := engine.Options{Top: 2, TextOnly: true}
	if f == smallPaper {
		variant = engine.Options{Classifier: engine.KullbackLeibler, Point: engine.Midpoint}
	}
	for run, o := range []engine.Options{{}, variant, {}} {
		m := openedModel(t, storedModelPath(dir, f, mode), o)
		if info, err := m.Info(); err != nil || info.Kernels != mode || info.Method != f.name || m.Verify(t.Context()) != nil {
			t.Fatalf("%s, %s: not a sound model of that kind: %v", f.name, mode, err)
		}
		fmt.Fprintf(&text, "# %s: words, lat, lon, confidence, radius, top places\n", []string{"defaults", "other options", "by user"}[run])
		for _, e := range estimatesOf(t, m, engine.Input{Paths: []string{filepath.Join(dir, "posts.tsv")}, ByUser: run == 2}) {
			fmt.Fprint(&text, e.Words, float32(e.Lat), float32(e.Lon), e.Confidence, e.RadiusKm)
			if e.Levelled {
				fmt.Fprint(&text, " / ", e.CountryConfidence, e.RegionConfidence, e.PlaceConfidence)
			}
			for _, c := range e.Top {
				fmt.Fprint(&text, " | ", float32(c.Lat), float32(c.Lon), c.Probability)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// withinPromise compares answers across releases: the same words and points, probabilities within 0.002, and the radius within 1%.
func withinPromise(line, earlier string) bool {
	got, want := strings.Fields(line), strings.Fields(earlier)
	for i := range min(len(got), len(want)) {
		a, _ := strconv.ParseFloat(got[i], 64)
		b, _ := strconv.ParseFloat(want[i], 64)
		const radius = 4 // then come groups of four fields: a slash and the levels, or a bar, a point and its probability
		isProbability := i == radius-1 || i > radius && (i%4 == 0 || want[radius+1] == "/" && i < radius+4)
		near := isProbability && math.Abs(a-b) <= 0.002 || i == radius && math.Abs(a-b) <= 0.01*b
		if got[i] != want[i] && !near {
			return false
		}
	}
	return len(got) == len(want)
}

func TestAnEarlierVersionConvertsToTheCurrentOne(t *testing.T) {
	for version := 1; version < format.Version; version++ {
		dir, converted := fmt.Sprintf("testdata/v%d", version), t.TempDir()
		mustSucceed(t, os.WriteFile(filepath.Join(converted, "posts.tsv"), fileBytes(t, filepath.Join(dir, "posts.tsv")), 0o600))
		forBothMethods(t, func(t *testing.T, f *fixture) {
			for from, to := range map[engine.Kernels]engine.Kernels{engine.Precomputed: engine.OnDemand, engine.OnDemand: engine.Precomputed} {
				earlier := openedModel(t, storedModelPath(dir, f, from), engine.Options{})
				_, err := earlier.Save(t.Context(), storedModelPath(converted, f, to), to, 1)
				mustSucceed(t, err)
				before, _ := earlier.Info()
				after, _ := openedModel(t, storedModelPath(converted, f, to), engine.Options{}).Info()
				if before.FormatVersion != version || after.FormatVersion != format.Version {
					t.Errorf("version %d became version %d", before.FormatVersion, after.FormatVersion)
				}
				if storedAnswers(t, converted, f, to) != storedAnswers(t, dir, f, from) {
					t.Errorf("%s: the answers changed", from)
				}
			}
		})
	}
}

func TestStoredModelsKeepTheirAnswers(t *testing.T) {
	for version := 1; version <= format.Version; version++ {
		dir := fmt.Sprintf("testdata/v%d", version)
		if *writeStored && version == format.Version {
			writeStoredModels(t, dir)
		}
		for _, f := range []*fixture{smallPaper, smallAdaptive} {
			want := strings.Split(string(fileBytes(t, filepath.Join(dir, f.name+"-answers.txt"))), "\n")
			for _, mode := range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
				// Only the last line of each is empty, so a difference in length shows as a line that differs.
				for i, line := range strings.Split(storedAnswers(t, dir, f, mode), "\n") {
					if line != want[i] && (version == format.Version || !withinPromise(line, want[i])) {
						t.Errorf("%s, line %d: got %q, want %q", storedModelPath(dir, f, mode), i+1, line, want[i])
						break
					}
				}
			}
		}
	}
}
