// Package output writes estimates as CSV, TSV, JSON Lines, GeoJSON or Parquet.
//
// A Layout fixes the format and the columns. Each worker has an Encoder, which
// turns batches into Chunks, and one Writer takes the Chunks in order. The bytes
// written depend on the rows alone, not on their batching or the worker count.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is a file format. Its value is also its extension.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	JSONL   Format = "jsonl"
	GeoJSON Format = "geojson"
	Parquet Format = "parquet"
)

// Compression applies to a whole text file, or to the pages of a Parquet file.
type Compression string

// The compressions.
const (
	Uncompressed Compression = "none"
	Gzip         Compression = "gzip"
	Zstd         Compression = "zstd"
)

// MaxTop bounds Options.Top, which sets the number of columns.
const MaxTop = 100

// Options say what to write. The zero value is CSV with the standard columns.
type Options struct {
	Format      Format      // when empty, by the file's extension, or else CSV
	Compression Compression // when empty, by the extension; Snappy for Parquet
	Keep        []string    // the names of the values in Document.Kept
	Top         int         // how many of Estimate.Top to write
	Original    bool        // write Document.Raw with the estimate added, as JSON Lines
	Workers     int         // how many blocks may be compressed at once
}

// Layout is a checked set of Options. It is safe for concurrent use.
type Layout struct {
	options Options
	columns []column
}

// NewLayout checks options and fills their gaps from the extension of path,
// which is empty for standard output or a folder.
func NewLayout(path string, options Options) (*Layout, error) {
	format, compression, err := byExtension(path)
	if err != nil && options.Format == "" {
		return nil, err
	}
	if options.Original {
		format = cmp.Or(format, JSONL)
	}
	options.Format = cmp.Or(options.Format, format, CSV)
	options.Compression = cmp.Or(options.Compression, compression)
	options.Keep = slices.Clone(options.Keep)

	switch {
	case !slices.Contains([]Format{CSV, TSV, JSONL, GeoJSON, Parquet}, options.Format):
		return nil, fmt.Errorf("unknown output format %q; choose csv, tsv, jsonl, geojson or parquet", options.Format)
	case !slices.Contains([]Compression{"", Uncompressed, Gzip, Zstd}, options.Compression):
		return nil, fmt.Errorf("unknown compression %q; choose gzip, zstd or none", options.Compression)
	case options.Format == Parquet && compression != "":
		return nil, fmt.Errorf("%s: Parquet is compressed inside the file; end the name in .parquet", path)
	case options.Original && options.Format != JSONL:
		return nil, fmt.Errorf("original objects are written as JSON Lines, not as %s; end the output's name in .jsonl", options.Format)
	case options.Top < 0 || options.Top > MaxTop:
		return nil, fmt.Errorf("cannot write the top %d places; ask for 0 to %d", options.Top, MaxTop)
	case slices.Contains(options.Keep, ""):
		return nil, errors.New("a field to keep has an empty name; remove the stray comma")
	}
	return &Layout{options, columnsOf(options)}, nil
}

// Extension is how a file of this layout is usually named, such as ".csv.gz".
func (l *Layout) Extension() string {
	extension := "." + string(l.options.Format)
	switch {
	case l.options.Format == Parquet:
	case l.options.Compression == Gzip:
		extension += ".gz"
	case l.options.Compression == Zstd:
		extension += ".zst"
	}
	return extension
}

func byExtension(path string) (format Format, compression Compression, err error) {
	name := strings.ToLower(path)
	switch filepath.Ext(name) {
	case ".gz", ".gzip":
		compression = Gzip
	case ".zst", ".zstd":
		compression = Zstd
	}
	if compression != "" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	switch extension := filepath.Ext(name); extension {
	case ".csv":
		format = CSV
	case ".tsv", ".tab":
		format = TSV
	case ".jsonl", ".ndjson", ".json":
		format = JSONL
	case ".geojson":
		format = GeoJSON
	case ".parquet", ".pq":
		format = Parquet
	case ".bz2", ".xz", ".lz4", ".zip", ".7z", ".tar", ".tgz", ".xls", ".xlsx", ".ods",
		".shp", ".gpkg", ".kml", ".arrow", ".feather", ".sqlite", ".db":
		// CSV under such a name would fail only when opened, after the whole run.
		err = fmt.Errorf("%s: cannot write %s files; end the name in .csv, .tsv, .jsonl or .geojson, "+
			"with .gz or .zst to compress, or in .parquet", path, extension)
	}
	return format, compression, err
}
