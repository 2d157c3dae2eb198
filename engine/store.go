package engine

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/format/atomicfile"
)

// PrecomputeLimit is how many bytes of rows are stored, at most, unless Precomputed is asked for by name.
const PrecomputeLimit = 2 << 30

// Info is a model's settings, sizes and provenance.
type Info struct {
	FormatVersion int      `json:"format_version"`
	Method        string   `json:"method"`
	Kernels       Kernels  `json:"kernels"` // as stored
	Tokenizer     string   `json:"tokenizer"`
	Grid          float64  `json:"grid"` // degrees
	Cells         int      `json:"cells"`
	Rows          int      `json:"rows"`
	StoredRows    int      `json:"stored_rows"`
	Bytes         int64    `json:"bytes"`
	Profile       bool     `json:"profile"` // whether profile location and language are features
	Features      []string `json:"features,omitempty"`
	format.Shape
	format.Provenance
	method.Description
	Sections []format.Section `json:"sections"`
}

// AdaptiveChoices is the gist of what adaptive training chose.
type AdaptiveChoices = method.AdaptiveChoices

// Bandwidth is one kernel of an adaptive model, with its share of the mixture.
type Bandwidth = method.Bandwidth

// Info describes the model.
func (m *Model) Info() (Info, error) { return infoOf(m.file) }

func infoOf(file *format.Model) (info Info, err error) {
	s := &file.Settings
	err = file.Use(func() error {
		info = Info{
			FormatVersion: file.Version(), Method: s.Method, Kernels: OnDemand, Tokenizer: s.Recipe.Tokenizer,
			Grid: geo.Grid{Rows: s.GridRows}.Degrees(), Rows: file.RowCount(), StoredRows: file.StoredRowCount(),
			Bytes: file.Bytes(), Profile: s.Recipe.Profile, Features: slices.Clone(s.Recipe.Features), Shape: s.Shape, Provenance: s.Provenance,
			Sections: slices.Clone(file.Sections()),
		}
		if file.Precomputed() {
			info.Kernels = Precomputed
		}
		for _, number := range file.Cells.Number {
			if file.Cells.Candidates.Contains(number) {
				info.Cells++
			}
		}
		m, err := locate.LoadMethod(file, paper.Variant{})
		if err == nil {
			m.Describe(&info.Description)
		}
		return err
	})
	return info, err
}

// Verify checks every byte of the model, and that every word and row is well formed.
func (m *Model) Verify(ctx context.Context) error {
	return m.file.Use(func() error { return m.file.Verify(ctx) })
}

// Save writes the model to a file, with its rows or without. It replaces an earlier file only once the
// new one is whole. With no mode given, rows are stored up to PrecomputeLimit. Workers may be 0 for all cores.
func (m *Model) Save(ctx context.Context, path string, kernels Kernels, workers int) (Info, error) {
	if err := cmp.Or(kernels.check(), pipeline.CheckWorkers(workers)); err != nil {
		return Info{}, err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return Info{}, err
	}
	defer out.Discard()
	return store(ctx, m.file, out, kernels, workers)
}

// store writes the model and commits the output.
func store(ctx context.Context, model *format.Model, out *atomicfile.File, kernels Kernels, workers int) (Info, error) {
	pipeline.NewStage(ctx, "write").Enter()
	defer pipeline.LeaveStage(ctx)
	info, err := infoOf(model)
	if err != nil {
		return Info{}, err
	}
	err = model.Use(func() error {
		method, err := locate.LoadMethod(model, paper.Variant{})
		if err == nil && kernels == "" {
			var bytes int64
			if bytes, err = rows.EstimateBytes(model, method.NewMaker); bytes > PrecomputeLimit {
				kernels = OnDemand
			}
		}
		if err != nil {
			return err
		}
		info.FormatVersion, info.StoredRows = format.Version, 0
		var addRows func(add func([]byte) error) error
		if info.Kernels = cmp.Or(kernels, Precomputed); info.Kernels == Precomputed {
			info.StoredRows = info.Rows
			addRows = func(add func([]byte) error) error {
				return rows.MakeFirst(ctx, model, info.Rows, method.NewMaker, pipeline.Workers(workers), add)
			}
		}
		info.Sections, info.Bytes, err = model.Write(out, addRows)
		return err
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Info{}, err
	}
	return info, out.Commit()
}
