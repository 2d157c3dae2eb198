package engine

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"geokde/engine/maps"
	"geokde/format/atomicfile"
)

// FigureFile is a map on its way to a file, which is untouched until Commit.
type FigureFile struct {
	out   *atomicfile.File
	isPNG bool
}

// CreateFigure starts a PNG or GeoJSON file, by the path's extension, unless that file is one of the inputs.
// Call it before the work, so that a wrong path costs none of it, and defer Discard.
func CreateFigure(path string, inputs ...string) (*FigureFile, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".png" && extension != ".geojson" && extension != ".json" {
		return nil, wrongOption("cannot tell what to write to %q: end the name in .png or .geojson", path)
	}
	if err := atomicfile.CheckDistinct(path, inputs...); err != nil {
		return nil, err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &FigureFile{out, extension == ".png"}, nil
}

// Commit writes the figure. It returns the texts that a PNG shows in part or not at all, for lack of their script.
func (f *FigureFile) Commit(ctx context.Context, figure *maps.Figure) (leftOut []string, err error) {
	var write func(io.Writer) error
	if write = figure.WriteGeoJSON; f.isPNG {
		write, leftOut = figure.WritePNG, figure.Undrawable()
	}
	if err := cmp.Or(write(f.out), ctx.Err()); err != nil {
		return nil, err
	}
	return leftOut, f.out.Commit()
}

// Discard abandons the file. After Commit it does nothing.
func (f *FigureFile) Discard() { f.out.Discard() }
