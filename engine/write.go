package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/output"
	"geokde/format/atomicfile"
)

// WriteOptions say how located rows are written. The zero value is CSV, or what a file's extension says.
// Input.Keep names fields to copy, and Input.Raw asks for the original objects with the estimate added.
type WriteOptions struct {
	Format      output.Format
	Compression output.Compression
	Add         []string // further columns: region_code, district, district_code, geonames_id, time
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
			return wrongOption("%s lies in the input folder %s, where other shards would read it: write it outside", path, input)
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
	if err = cmp.Or(err, o.Shard.CheckOutput(path, in.Paths), atomicfile.CheckDistinct(path, files...), CheckOutput(path, in.Paths...), atomicfile.CheckDistinct(path, m.path)); err != nil {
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
		Format: o.Format, Compression: o.Compression, Keep: in.Keep, Original: in.Raw, Top: m.options.Top, Workers: workersOr(in.Workers),
		Add: o.Add, Posts: in.ByUser,
	})
	if err = cmp.Or(asOption(err), in.check(), o.check(in)); err != nil {
		return nil, nil, err
	}
	in.WorkBytes, in.Times = layout.RowBytes(), in.Times || slices.Contains(o.Add, output.TimeColumn)
	files, err := corpus.Expand(in.Paths)
	return layout, files, err
}

func (o *WriteOptions) check(in *Input) error {
	switch s := o.Shard; {
	case in.ByUser && (in.Raw || len(in.Keep) > 0):
		return wrongOption("--by-user writes one row per author, so it has no post to take --keep or --original from: give one or the other")
	case in.ByUser && slices.Contains(o.Add, output.TimeColumn):
		return wrongOption("--by-user writes one row per author, so it has no post's time to add: give one or the other")
	case s.whole():
	case s.Index < 1 || s.Index > s.Count:
		return wrongOption("--shard %d/%d is out of range: in i/n, i counts from 1 to n", s.Index, s.Count)
	case in.ByUser:
		return wrongOption("--by-user needs all of an author's posts in one run, and --shard splits them: give one or the other")
	case in.ReadsStdin():
		return wrongOption("--shard deals out files, and cannot split standard input: name the files or their folder")
	}
	return nil
}

// ReadsStdin reports whether standard input is among the inputs.
func (in *Input) ReadsStdin() bool {
	return len(in.Paths) == 0 || slices.Contains(in.Paths, corpus.Stdin)
}

func (m *Model) writeShard(ctx context.Context, in Input, files []string, shard Shard, layout *output.Layout, w io.Writer) (Summary, error) {
	if in.Paths = shard.of(files, in.Warn); len(in.Paths) == 0 {
		return Summary{}, layout.NewWriter(w).Close()
	}
	// Generated ids must be those of the run that is not split.
	in.Several = in.Several || !shard.whole() && len(files) > 1
	return m.write(ctx, in, layout, w)
}

func (m *Model) write(ctx context.Context, in Input, layout *output.Layout, w io.Writer) (Summary, error) {
	writer, writing := layout.NewWriter(w), newStage(ctx, "write")
	summary, err := run(ctx, m, in, func() func(context.Context, *batch[output.Chunk]) {
		encoder := layout.NewEncoder()
		return func(_ context.Context, b *batch[output.Chunk]) {
			writing.enter()
			encoder.Encode(&b.made, b.docs, b.estimates)
		}
	}, func(b *batch[output.Chunk]) error { return writer.Write(&b.made) })
	if err != nil {
		return summary, err
	}
	writing.enter()
	defer leaveStage(ctx)
	return summary, writer.Close()
}
