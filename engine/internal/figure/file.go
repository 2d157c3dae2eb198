package figure

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"geokde/engine/internal/option"
	"geokde/engine/maps"
	"geokde/format/atomicfile"
)

// File is a map on its way to a file, which is untouched until Commit.
type File struct {
	out       *atomicfile.File
	extension string
}

// Create starts a PNG, SVG or GeoJSON file, by the path's extension, unless that file is one of the inputs.
func Create(path string, inputs ...string) (*File, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".png" && extension != ".svg" && extension != ".geojson" && extension != ".json" {
		return nil, option.Errorf("cannot tell what to write to %q: end the name in .png, .svg or .geojson", path)
	}
	if err := atomicfile.CheckDistinct(path, inputs...); err != nil {
		return nil, err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &File{out, extension}, nil
}

// Commit writes the figure. It returns the texts that a PNG shows in part or not at all, for lack of their script.
func (f *File) Commit(ctx context.Context, figure *maps.Figure) (leftOut []string, err error) {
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
func (f *File) Discard() { f.out.Discard() }
