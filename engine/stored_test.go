package engine_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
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
			for _, c := range e.Top {
				fmt.Fprint(&text, " | ", float32(c.Lat), float32(c.Lon), c.Probability)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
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
					if line != want[i] {
						t.Errorf("%s, line %d: got %q, want %q", storedModelPath(dir, f, mode), i+1, line, want[i])
						break
					}
				}
			}
		}
	}
}
