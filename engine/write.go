package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
	"geokde/engine/output"
	"geokde/format/atomicfile"
)

// WriteOptions say how located rows are written. The zero value is CSV, or what a file's extension says.
// Input.Keep names fields to copy, and Input.Raw asks for the original objects with the estimate added.
type WriteOptions struct {
	Format      output.Format
	Compression output.Compression
	Add         []string // further columns: region_code, district, district_code, geonames_id, time, author
	Shard       Shard
}

// Shard is the Index-th of Count shares of the input files. Index counts from 1. The zero value is all of them.
type Shard struct{ Index, Count int }

func (s Shard) whole() bool { return s == Shard{} }

func (s Shard) of(files []string, warn func(string)) []string {
	if s.whole() {
		return files
	}
	if s.Index > len(files) && warn != nil {
		warn(fmt.Sprintf("shard %d/%d has nothing to do: whole files are dealt out, and the input has only %d", s.Index, s.Count, len(files)))
	}
	return corpus.Shard(files, s.Index, s.Count)
}

// CheckOutput refuses a shard's file inside an input folder. Shards that
// start later would take it for an input, and deal the files out differently.
func (s Shard) CheckOutput(path string, inputs []string) error {
	if s.whole() {
		return nil
	}
	folder, _ := filepath.Split(path)
	folder = realPath(folder + ".")
	for _, input := range inputs {
		if inner, err := filepath.Rel(realPath(input), folder); err == nil && folder != "" && filepath.IsLocal(inner) {
			return option.Errorf("%s lies in the input folder %s, where other shards would read it: write it outside", path, input)
		}
	}
	return nil
}

// realPath is absolute and without links, or empty if nothing is at path.
func realPath(path string) string {
	path, err := filepath.Abs(path)
	if err == nil {
		path, _ = filepath.EvalSymlinks(path)
	}
	return path
}

// LocateTo writes one row per document to w, in input order. It does not close w.
func (m *Model) LocateTo(ctx context.Context, in Input, w io.Writer, o WriteOptions) (Summary, error) {
	layout, files, err := m.prepare(&in, "", o)
	if err != nil {
		return Summary{}, err
	}
	return m.writeShard(ctx, in, files, o.Shard, layout, w)
}

// LocateToFile is LocateTo for a file, which replaces an earlier one only
// once it is whole. It refuses to take the place of an input or of the model.
func (m *Model) LocateToFile(ctx context.Context, in Input, path string, o WriteOptions) (Summary, error) {
	layout, files, err := m.prepare(&in, path, o)
	if err = cmp.Or(err, o.Shard.CheckOutput(path, in.Paths), atomicfile.CheckDistinct(path, files...), corpus.CheckOutput(path, in.Paths...), atomicfile.CheckDistinct(path, m.path)); err != nil {
		return Summary{}, err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return Summary{}, err
	}
	defer out.Discard()
	summary, err := m.writeShard(ctx, in, files, o.Shard, layout, out)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return summary, err
	}
	return summary, out.Commit()
}

// prepare checks the options, and lists the files of all shards.
func (m *Model) prepare(in *Input, path string, o WriteOptions) (*output.Layout, []string, error) {
	layout, err := output.NewLayout(path, output.Options{
		Format: o.Format, Compression: o.Compression, Keep: in.Keep, Original: in.Raw, Top: m.options.Top, Source: m.options.UseGeotags, Workers: pipeline.Workers(in.Workers),
		Add: o.Add, Posts: in.ByUser,
	})
	if err = cmp.Or(option.Blame(err), pipeline.Check(in), o.check(in)); err != nil {
		return nil, nil, err
	}
	in.WorkBytes, in.Times = layout.RowBytes(), in.Times || slices.Contains(o.Add, output.TimeColumn)
	files, err := corpus.Expand(in.Paths)
	return layout, files, err
}

func (o *WriteOptions) check(in *Input) error {
	switch s := o.Shard; {
	case in.ByUser && (in.Raw || len(in.Keep) > 0):
		return option.Errorf("{ByUser} writes one row per author, so it has no post to take {Keep} or {Raw} from: give one or the other")
	case in.ByUser && slices.Contains(o.Add, output.TimeColumn):
		return option.Errorf("{ByUser} writes one row per author, so it has no post's time to add: give one or the other")
	case s.whole():
	case s.Index < 1 || s.Index > s.Count:
		return option.Errorf("{Shard} %d/%d is out of range: in i/n, i counts from 1 to n", s.Index, s.Count)
	case in.ByUser:
		return option.Errorf("{ByUser} needs all of an author's posts in one run, and {Shard} splits them: give one or the other")
	case corpus.ReadsStdin(in.Paths):
		return option.Errorf("{Shard} deals out files, and cannot split standard input: name the files or their folder")
	}
	return nil
}

func (m *Model) writeShard(ctx context.Context, in Input, files []string, shard Shard, layout *output.Layout, w io.Writer) (Summary, error) {
	if in.Paths = shard.of(files, in.Warn); len(in.Paths) == 0 {
		return Summary{}, layout.NewWriter(w).Close()
	}
	// Generated ids must be those of the run that is not split.
	in.Several = in.Several || !shard.whole() && len(files) > 1
	locator := m.locator
	if !shard.whole() {
		var err error
		if locator, err = m.fitToFiles(ctx, in, files); err != nil {
			return Summary{}, err
		}
	}
	return write(ctx, locator, in, layout, w)
}

func write(ctx context.Context, locator *locate.Locator, in Input, layout *output.Layout, w io.Writer) (Summary, error) {
	writer, writing := layout.NewWriter(w), pipeline.NewStage(ctx, "write")
	summary, err := pipeline.Run(ctx, locator, in, func() pipeline.Finish[output.Chunk] {
		encoder := layout.NewEncoder()
		return func(b *pipeline.Batch[output.Chunk]) {
			writing.Enter()
			encoder.Encode(&b.Made, b.Docs, b.Estimates)
		}
	}, func(b *pipeline.Batch[output.Chunk]) error { return writer.Write(&b.Made) })
	if err != nil {
		return summary, err
	}
	writing.Enter()
	defer pipeline.LeaveStage(ctx)
	return summary, writer.Close()
}
