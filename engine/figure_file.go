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
	out       *atomicfile.File
	extension string
}

// CreateFigure starts a PNG, SVG or GeoJSON file, by the path's extension, unless that file is one of the inputs.
// Call it before the work, so that a wrong path costs none of it, and defer Discard.
func CreateFigure(path string, inputs ...string) (*FigureFile, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".png" && extension != ".svg" && extension != ".geojson" && extension != ".json" {
		return nil, wrongOption("cannot tell what to write to %q: end the name in .png, .svg or .geojson", path)
	}
	if err := atomicfile.CheckDistinct(path, inputs...); err != nil {
		return nil, err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &FigureFile{out, extension}, nil
}

// Commit writes the figure. It returns the texts that a PNG shows in part or not at all, for lack of their script.
func (f *FigureFile) Commit(ctx context.Context, figure *maps.Figure) (leftOut []string, err error) {
	var write func(io.Writer) error
	switch f.extension {
	case ".png":
		write, leftOut = figure.WritePNG, figure.Undrawable()
	case ".svg":
		write = figure.WriteSVG
	default:
		write = figure.WriteGeoJSON
	}
	if err := cmp.Or(write(f.out), ctx.Err()); err != nil {
		return nil, err
	}
	return leftOut, f.out.Commit()
}

// Discard abandons the file. After Commit it does nothing.
func (f *FigureFile) Discard() { f.out.Discard() }
