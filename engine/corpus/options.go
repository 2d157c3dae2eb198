package corpus

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"geokde/engine/corpus/internal/timestamp"
)

// The values of Options.Format.
const (
	FormatAuto    = "auto" // recognize each file by its content; the same as ""
	FormatJSON    = "json" // lines, arrays or pretty-printed objects; "jsonl" is the same
	FormatCSV     = "csv"
	FormatTSV     = "tsv"
	FormatParquet = "parquet"
	FormatText    = "text"   // one document a line
	FormatGeoloc  = "geoloc" // the lines of the paper's program
)

// Fields names columns, or dotted paths in JSON. A field left empty is looked for under its usual names.
type Fields struct {
	ID, User, Lat, Lon, Location, Lang, Time string

	Text string // several fields, with commas between them, are joined
}

// Options says how to read. The zero value recognizes everything by content.
type Options struct {
	Format   string
	Encoding string // of files without a byte-order mark, such as "windows-1252"; UTF-8 if empty
	Fields   Fields

	DateOrder string // "dmy" or "mdy", for dates such as 01/02/2024; if empty, as a file's first rows show

	Features []string // fields for Document.Features
	Keep     []string // fields for Document.Kept

	Raw              bool // fill in Document.Raw
	Geotags          bool // read geotags; input that has no field for them is an error
	GeotagsOptional  bool // with Geotags, such input is accepted
	Times            bool // fill in Document.Time
	Links            bool // fill in Document.Handle and Mentions
	NeedUser         bool // input that names no author is an error
	NoText           bool // accept input without text, such as located points
	SkipRetweets     bool
	FeaturesOptional bool // input may lack the fields in Features

	// Several says that the files are part of a larger run. Generated ids then start with
	// the file's name, and a file that cannot be used is counted instead of being an error.
	Several bool
	Series  *Series // if not nil, the files are one part of it

	// WorkBytes is what the work function holds per document, where that is kilobytes. Batches shrink to suit.
	WorkBytes int

	Workers int       // 0 means GOMAXPROCS
	Stdin   io.Reader // what "-" reads; nil means os.Stdin
	Rejects io.Writer // receives the unreadable records, in input order

	// Warn and Progress are called one at a time, and never while emit runs.
	Warn     func(string)
	Progress func(Progress)
}

// Progress says how far a run has come.
type Progress struct {
	Bytes      int64 // of the files as they are stored
	TotalBytes int64 // 0 if some input is a pipe
	Documents  int64
}

// Validate reports an unknown format, encoding or date order. Read calls it too.
func (o *Options) Validate() error {
	if _, err := o.format(); err != nil {
		return err
	}
	if _, err := o.dateOrder(); err != nil {
		return err
	}
	_, err := o.encoding()
	return err
}

func (o *Options) dateOrder() (timestamp.Order, error) {
	switch strings.ToLower(o.DateOrder) {
	case "":
		return 0, nil
	case "dmy":
		return timestamp.DayFirst, nil
	case "mdy":
		return timestamp.MonthFirst, nil
	}
	return 0, fmt.Errorf("unknown --date-order %q; use dmy or mdy", o.DateOrder)
}

func (o *Options) format() (string, error) {
	switch format := strings.ToLower(o.Format); format {
	case "":
		return FormatAuto, nil
	case "jsonl", "ndjson":
		return FormatJSON, nil
	case "txt":
		return FormatText, nil
	case FormatAuto, FormatJSON, FormatCSV, FormatTSV, FormatParquet, FormatText, FormatGeoloc:
		return format, nil
	}
	return "", fmt.Errorf("unknown --format %q; use auto, json, csv, tsv, parquet, text or geoloc", o.Format)
}

// encoding returns nil for UTF-8, which is checked rather than decoded.
func (o *Options) encoding() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return nil, nil
	}
	enc, err := htmlindex.Get(o.Encoding)
	if err != nil { // Python's spellings: latin-1, utf-16-le, mac-roman
		enc, err = htmlindex.Get(strings.NewReplacer("latin-", "latin", "16-", "16", "mac-roman", "mac", "-sig", "").Replace(strings.ToLower(o.Encoding)))
	}
	if err != nil {
		return nil, fmt.Errorf("unknown --encoding %q; use a name such as utf-8, utf-16le, windows-1252 or shift_jis", o.Encoding)
	}
	if enc == unicode.UTF8 {
		return nil, nil
	}
	return enc, nil
}
