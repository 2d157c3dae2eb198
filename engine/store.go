package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/paper"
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
	Bytes         int64    `json:"bytes"`
	Profile       bool     `json:"profile"` // whether profile location and language are features
	Features      []string `json:"features,omitempty"`
	format.Shape
	format.Provenance
	Paper    *PaperParameters `json:"paper,omitempty"`
	Adaptive *AdaptiveChoices `json:"adaptive,omitempty"`
	Sections []format.Section `json:"sections"`
}

// AdaptiveChoices is the gist of what adaptive training chose.
type AdaptiveChoices = adaptive.Choices

// Bandwidth is one kernel of an adaptive model, with its share of the mixture.
type Bandwidth = adaptive.Bandwidth

// Info describes the model.
func (m *Model) Info() (Info, error) { return infoOf(m.file) }

func infoOf(file *format.Model) (info Info, err error) {
	s := &file.Settings
	err = file.Use(func() error {
		info = Info{
			FormatVersion: format.Version, Method: s.Method, Kernels: OnDemand, Tokenizer: s.Tokenizer,
			Grid: geo.Grid{Rows: s.GridRows}.Degrees(), Cells: int(file.Cells.Candidates.GetCardinality()), Rows: file.RowCount(),
			Bytes: file.Bytes(), Profile: s.Profile, Features: slices.Clone(s.Features), Shape: s.Shape, Provenance: s.Provenance,
			Sections: slices.Clone(file.Sections()),
		}
		if file.Precomputed() {
			info.Kernels = Precomputed
		}
		if isPaper(file) {
			return json.Unmarshal(s.Parameters, &info.Paper)
		}
		method, err := adaptive.Load(file)
		if err == nil {
			info.Adaptive = new(method.Choices())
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
	if err := cmp.Or(kernels.check(), checkWorkers(workers)); err != nil {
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
	newStage(ctx, "write").enter()
	defer leaveStage(ctx)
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
		var addRows func(add func([]byte) error) error
		if info.Kernels = cmp.Or(kernels, Precomputed); info.Kernels == Precomputed {
			addRows = func(add func([]byte) error) error {
				return rows.MakeAll(ctx, model, method.NewMaker, workersOr(workers), add)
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
