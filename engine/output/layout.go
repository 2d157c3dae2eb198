// Package output writes estimates, and other tables, as CSV, TSV, JSON Lines, GeoJSON or Parquet.
//
// A Layout fixes the format and the columns. Each worker has an Encoder, which
// turns batches into Chunks, and one Writer takes the Chunks in order. The bytes
// written depend on the rows alone, not on their batching or the worker count.
package output

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"geokde/engine/internal/option"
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
	Posts       bool        // add how many posts were pooled into each estimate
	Source      bool        // add whether each estimate is the model's or a geotag
	Add         []string    // further columns, of those that Addable lists
	Keep        []string    // the names of the values in Document.Kept
	Top         int         // how many of Estimate.Top to write
	Original    bool        // write Document.Raw with the estimate added, as JSON Lines
	Workers     int         // how many blocks may be compressed at once
}

// Layout is a checked set of Options. It is safe for concurrent use.
type Layout struct {
	options Options
	schema
}

// NewLayout checks options and fills their gaps from the extension of path,
// which is empty for standard output or a folder.
func NewLayout(path string, options Options) (*Layout, error) {
	switch err := options.settleFormat(path); {
	case err != nil:
		return nil, err
	case options.Top < 0 || options.Top > MaxTop:
		return nil, option.Errorf("cannot write the top %d places; ask for 0 to %d", options.Top, MaxTop)
	case slices.Contains(options.Keep, ""):
		return nil, option.Errorf("{Keep} has an empty name; remove the stray comma")
	}
	s, err := estimateSchema(&options)
	if err != nil {
		return nil, err
	}
	return &Layout{options, s}, nil
}

func (o *Options) settleFormat(path string) error {
	format, compression, err := byExtension(path)
	if err != nil && o.Format == "" {
		return err
	}
	if o.Original {
		format = cmp.Or(format, JSONL)
	}
	o.Format = cmp.Or(o.Format, format, CSV)
	o.Compression = cmp.Or(o.Compression, compression)

	switch {
	case !slices.Contains([]Format{CSV, TSV, JSONL, GeoJSON, Parquet}, o.Format):
		return option.Errorf("unknown output format %q; choose csv, tsv, jsonl, geojson or parquet", o.Format)
	case !slices.Contains([]Compression{"", Uncompressed, Gzip, Zstd}, o.Compression):
		return option.Errorf("unknown compression %q; choose gzip, zstd or none", o.Compression)
	case o.Format == Parquet && compression != "":
		return option.Errorf("%s: Parquet is compressed inside the file; end the name in .parquet", path)
	case o.Original && o.Format != JSONL:
		return option.Errorf("original objects are written as JSON Lines, not as %s; end the output's name in .jsonl", o.Format)
	}
	return nil
}

// RowBytes is about what a row's candidates take in memory, from being estimated to being written.
func (l *Layout) RowBytes() int {
	const perCandidate = 256
	return perCandidate * l.options.Top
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
		err = option.Errorf("%s: cannot write %s files; end the name in .csv, .tsv, .jsonl or .geojson, "+
			"with .gz or .zst to compress, or in .parquet", path, extension)
	}
	return format, compression, err
}
