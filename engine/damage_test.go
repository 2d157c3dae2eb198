package engine_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
	"geokde/format"
)

func isRefusal(err error) bool {
	return errors.Is(err, engine.ErrDamaged) || errors.Is(err, engine.ErrNotModel) || errors.Is(err, engine.ErrVersion)
}

// useDamaged opens a file and locates posts. It returns the answers up to the first error, and what Verify says.
func useDamaged(t *testing.T, path string, o engine.Options, posts []synthetic.Post) (answers []engine.Estimate, using, verifying error) {
	m, err := engine.Open(path, o)
	if err != nil {
		return nil, err, err
	}
	defer func() { mustSucceed(t, m.Close()) }()
	for _, post := range posts {
		e, err := m.Locate(postOf(post))
		if err != nil {
			return answers, err, m.Verify(t.Context())
		}
		answers = append(answers, e)
	}
	return answers, nil, m.Verify(t.Context())
}

func TestDamageGivesAnErrorOrTheSameAnswers(t *testing.T) {
	// The sections of this one span many pages, most of which opening does not read.
	manyPages := &fixture{name: "many-pages", options: smallPaper.options, posts: func() []synthetic.Post {
		posts := withRareWords(synthetic.Globe().Posts(1, 30, 1))
		for i := range posts {
			posts[i].Text += strings.ReplaceAll(" "+posts[i].Text, " ", " muchlongerthanaslot")
		}
		return posts
	}}
	for _, f := range []*fixture{smallAdaptive, manyPages} {
		t.Run(f.name, func(t *testing.T) {
			whole, posts, random := fileBytes(t, f.path(t)), f.posts()[:4], rand.New(rand.NewPCG(7, 7))
			want, _, err := useDamaged(t, f.path(t), engine.Options{}, posts)
			mustSucceed(t, err)
			info, err := openedModel(t, f.path(t), engine.Options{}).Info()
			mustSucceed(t, err)
			last := info.Sections[len(info.Sections)-1]
			end, size := last.Offset+last.Bytes, uint64(len(whole))
			parts := append(info.Sections, format.Section{Name: "header", Bytes: 64},
				format.Section{Name: "tail", Offset: end, Bytes: size - end}, format.Section{Name: "footer", Offset: size - 24, Bytes: 24})
			path := scratchFile(t, whole)
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			mustSucceed(t, err)
			defer file.Close()
			put := func(at uint64, data ...byte) {
				_, err := file.WriteAt(data, int64(at))
				mustSucceed(t, err)
			}
			for _, part := range parts {
				for i := range min(int(part.Bytes), shortOr(2, 24)) {
					at, mode := part.Offset+random.Uint64N(part.Bytes), []engine.Kernels{engine.Precomputed, engine.OnDemand}[i%2]
					put(at, whole[at]^1<<random.IntN(8))
					got, using, verifying := useDamaged(t, path, engine.Options{Kernels: mode, CacheMB: 1}, posts)
					if d := firstDifference(got, want[:len(got)]); d != "" || using != nil && !isRefusal(using) || !isRefusal(verifying) {
						t.Fatalf("a flip at byte %d, in %s, %s: using gave %v, Verify %v; %s", at, part.Name, mode, using, verifying, d)
					}
					mustSucceed(t, file.Truncate(int64(at)))
					if _, err, _ := useDamaged(t, path, engine.Options{}, nil); !isRefusal(err) {
						t.Fatalf("a cut at byte %d, in %s: got %v", at, part.Name, err)
					}
					put(at, whole[at:]...)
				}
			}
		})
	}
}

func TestOpeningSomethingElseNamesTheCause(t *testing.T) {
	whole := fileBytes(t, smallPaper.path(t))
	ofVersion := func(version uint32) string {
		file := slices.Clone(whole)
		binary.LittleEndian.PutUint32(file[8:], version)
		return scratchFile(t, file)
	}
	withSetting := func(old, other string) string {
		return scratchFile(t, resealed(t, whole, "settings", func(settings []byte) []byte { return bytes.Replace(settings, []byte(old), []byte(other), 1) }))
	}
	for name, c := range map[string]struct {
		path    string
		is      error
		mention string
	}{
		"missing":       {filepath.Join(t.TempDir(), "absent"), os.ErrNotExist, "geokde train"},
		"folder":        {t.TempDir(), engine.ErrNotModel, "not a regular file"},
		"empty":         {scratchFile(t, nil), engine.ErrNotModel, "empty"},
		"corpus":        {synthetic.File(t, unseenPosts(5, 1)), engine.ErrNotModel, "posts.tsv"},
		"line ends":     {scratchFile(t, bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n"))), engine.ErrNotModel, ""},
		"appended to":   {scratchFile(t, append(slices.Clone(whole), '\n')), engine.ErrDamaged, "again"},
		"version 0":     {ofVersion(0), engine.ErrVersion, "version 0"},
		"newer version": {ofVersion(format.Version + 1), engine.ErrVersion, "upgrade"},
		"newer method":  {withSetting(`"paper"`, `"other"`), nil, "upgrade"},
		"newer tokens":  {withSetting(`"paper-1"`, `"paper-9"`), nil, "upgrade"},
	} {
		if _, err := engine.Open(c.path, engine.Options{}); err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%s: got %v, want %v and a mention of %q", name, err, c.is, c.mention)
		}
	}
}

// resealed is a model with one section changed, and every offset and checksum put right.
func resealed(t testing.TB, whole []byte, name string, change func([]byte) []byte) []byte {
	t.Helper()
	m, err := format.Parse(whole)
	mustSucceed(t, err)
	var sections []synthetic.Section
	for _, s := range m.Sections() {
		data := whole[s.Offset:][:s.Bytes]
		if s.Name == name {
			data = change(slices.Clone(data))
		}
		sections = append(sections, synthetic.Section{Name: s.Name, Data: data})
	}
	return synthetic.ModelFile(m.Version(), sections)
}
