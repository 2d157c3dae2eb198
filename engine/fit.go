package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"geokde/engine/internal/folder"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
)

// Fit is what fitting a model to an input found. Input.Fitted is told it.
type Fit = method.Adjustment

// fitToFiles fits to all the files of a run that is split, so that its parts agree with each other and with the whole.
func (m *Model) fitToFiles(ctx context.Context, in Input, files []string) (*locate.Locator, error) {
	if m.locator.Fits() && !pipeline.CanReread(files) {
		return nil, option.Errorf("a run in parts reads its inputs twice for the {Fit}, and a pipe can be read once: save it to a file, or do not fit")
	}
	return pipeline.Fit(ctx, m.locator, in, files)
}

// fitKeptIn takes the fit that an earlier run left in an output folder, or leaves one there. It also returns its bytes.
func (m *Model) fitKeptIn(ctx context.Context, path string, in Input, files []string) (*locate.Locator, []byte, error) {
	if !m.locator.Fits() {
		return m.locator, nil, nil
	}
	key := fmt.Sprintf("%x %v %q %q %#v %v", m.file.Fingerprint(), m.options.TextOnly, in.Format, in.Encoding, in.Fields, in.SkipRetweets)
	kept, err := folder.Keep(path, "fit", key, func() ([]byte, error) {
		fitted, err := m.fitToFiles(ctx, in, files)
		if err != nil {
			return nil, err
		}
		return json.Marshal(fitted.Adjustment)
	})
	var fit Fit
	if err == nil {
		err = json.Unmarshal(kept, &fit)
	}
	if err != nil {
		return nil, nil, err
	}
	if in.Fitted != nil {
		in.Fitted(&fit)
	}
	locator, err := m.locator.Adjusted(&fit)
	return locator, kept, err
}
