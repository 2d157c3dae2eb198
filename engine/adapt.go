package engine

import (
	"cmp"
	"context"

	"geokde/engine/internal/adapt"
	"geokde/engine/internal/pipeline"
	"geokde/format/atomicfile"
)

// AdaptOptions say what model to make.
type AdaptOptions struct {
	Kernels   Kernels // by default precomputed, up to PrecomputeLimit
	Stopwords []string
	Shareable bool   // keep only aggregate figures, fit to publish; the model must be shareable itself
	Note      string // provenance to store, before the model's own
}

// Adapted tells what adapting made: the model, how many authors it placed, and the gain on held-out ones.
type Adapted struct {
	Info Info `json:"model"`
	adapt.Result
}

// Adapt writes a model that has also learnt from the input: from its geotags, and from the authors that this one can place.
// It reads the input once, and works on a sample of whole authors where that is very large. The model's own options play no part.
func (m *Model) Adapt(ctx context.Context, in Input, path string, o AdaptOptions) (a Adapted, err error) {
	if err := cmp.Or(o.Kernels.check(), pipeline.Check(&in), atomicfile.CheckDistinct(path, m.path)); err != nil {
		return a, err
	}
	out, err := createModel(path, in.Paths, nil)
	if err != nil {
		return a, err
	}
	defer out.Discard()
	model, result, err := adapt.Run(ctx, m.locator.Model, in, adapt.Options{Shareable: o.Shareable, Stopwords: o.Stopwords, Note: o.Note})
	if a.Result = result; err == nil {
		a.Info, err = store(ctx, model, out, o.Kernels, in.Workers)
	}
	return a, err
}
