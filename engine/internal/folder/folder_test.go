package folder

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine/corpus"
)

// textsJob copies the texts of files with the given contents.
func textsJob(t *testing.T, contents ...string) Job {
	t.Helper()
	in := t.TempDir()
	job := Job{Path: t.TempDir(), Extension: ".txt", Named: []string{in}, Reading: corpus.Options{Workers: 3}}
	for i, content := range contents {
		job.Files = append(job.Files, filepath.Join(in, fmt.Sprintf("%03d.jsonl", i)))
		if err := os.WriteFile(job.Files[i], []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	job.Write = func(ctx context.Context, file string, reading corpus.Options, w io.Writer) (corpus.Summary, error) {
		reading.Features, reading.FeaturesOptional = []string{"zone"}, true
		return corpus.Read(ctx, []string{file}, reading, func() func(context.Context, []corpus.Document, *[]byte) error {
			return func(_ context.Context, docs []corpus.Document, out *[]byte) error {
				*out = (*out)[:0]
				for _, doc := range docs {
					*out = append(*out, doc.Text...)
				}
				return nil
			}
		}, func(out *[]byte) error {
			_, err := w.Write(*out)
			return err
		})
	}
	return job
}

func TestManyFilesKeepTheirOwnOutputsAndTheOrderOfRejects(t *testing.T) {
	var contents []string
	var rejects, want bytes.Buffer
	for i := range 2 * mostSaving {
		broken := fmt.Sprintf("{\"broken %d\n", i)
		contents = append(contents, fmt.Sprintf("{\"text\":\"post %d\"}\n%s", i, broken))
		want.WriteString(broken)
	}
	job := textsJob(t, contents...)
	job.Reading.Rejects = &rejects
	if total, err := job.Run(t.Context()); err != nil || total.Written != len(contents) || rejects.String() != want.String() {
		t.Fatalf("%+v, %v, rejects %q", total, err, &rejects)
	}
	outputs, _ := filepath.Glob(filepath.Join(job.Path, "*.txt"))
	for i := range contents {
		if got, _ := os.ReadFile(outputs[i]); string(got) != fmt.Sprint("post ", i) {
			t.Errorf("output %d is %q", i, got)
		}
	}
}

func TestAFieldThatNoFileHasIsAnErrorAlsoWhenResumed(t *testing.T) {
	job := textsJob(t, `{"text":"a","x":1}`, `{"text":"b","y":1}`)
	for _, finished := range []int{0, 2} {
		job.Reading.Keep = []string{"x", "y"}
		if total, err := job.Run(t.Context()); err != nil || total.Finished != finished {
			t.Errorf("fields that one file has: %+v, %v", total, err)
		}
	}
	for range 2 {
		job.Reading.Keep = []string{"x", "z"}
		if _, err := job.Run(t.Context()); err == nil || !strings.Contains(err.Error(), `no field "z"`) {
			t.Errorf("a field that none has: %v", err)
		}
	}
}

func TestACutRecordHasItsOutputMadeAgain(t *testing.T) {
	job := textsJob(t, `{"text":"a"}`, `{"text":"b"}`)
	if _, err := job.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	records, _ := filepath.Glob(filepath.Join(job.Path, ".geokde", "*.done"))
	if err := os.Truncate(records[0], 40); err != nil {
		t.Fatal(err)
	}
	if total, err := job.Run(t.Context()); err != nil || total.Written != 1 || total.Finished != 1 {
		t.Errorf("%+v, %v", total, err)
	}
}
