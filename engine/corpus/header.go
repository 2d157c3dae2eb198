package corpus

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/corpus/internal/delimited"
	"geokde/engine/internal/frame"
)

const (
	maxTitleLines = 20
	rowsToCompare = 50
)

// header is a line of a sample, taken as the header of a table.
type header struct {
	dialect delimited.Dialect
	names   []string
	line    []byte // nil if the columns go by number
	end     int    // where the rows start
	titles  int64

	hasText, hasProfile bool
	cells               [][][]byte // of the first rows
	known               int        // how many roles its names fill
	prose               bool       // a space follows each delimiter, as in a sentence
	rows, alike         int        // how many rows follow, and how many of them have as many cells
}

// findHeader decides whether sample is a table, and if so, finds its header. A table
// that lacks the text column is found too, so that it is not mistaken for plain text.
func findHeader(p *plan, sample []byte, ext string, whole bool) (best header, found bool) {
	promised := p.Format != FormatAuto || isAmong(ext, ".csv .tsv .tab") || p.Fields.Text != "" && p.Fields.Text != "text"
	delimiters := "\t,;|"
	if p.Format == FormatTSV {
		delimiters = "\t"
	}
	bestRank, firstWidth := noHeader, map[byte]int{}
	for start, titles := 0, int64(0); start < len(sample) && titles <= maxTitleLines; {
		line, size := frame.Line(sample[start:])
		if len(bytes.Trim(line, " \t,;\"")) > 0 {
			for _, delimiter := range []byte(delimiters) {
				// A line without delimiters is tried once, as a single column of CSV.
				if bytes.IndexByte(line, delimiter) < 0 && (bytes.ContainsAny(line, delimiters) || delimiter != ',' && len(delimiters) > 1) {
					continue
				}
				h := readHeader(p, sample, start, delimiter)
				h.titles = titles
				if titles == 0 {
					firstWidth[delimiter] = h.width()
				} else if h.known < 2 && h.width() == firstWidth[delimiter] && p.Fields.Text == "" {
					continue // the lines above are rows like this one, which happens to hold a word such as "Message"
				}
				if rank := h.rank(promised, whole); rank > bestRank {
					best, bestRank = h, rank
				}
			}
			if titles++; best.hasText && best.known > 1 && best.alike*2 >= best.rows {
				break
			}
		}
		start += size
	}
	if bestRank == noHeader {
		return best, false
	}
	if _, err := strconv.Atoi(p.Fields.Text); err == nil && best.known < 2 && !slices.Contains(best.names, p.Fields.Text) {
		best.numberColumns()
	}
	best.dialect.Bare = best.dialect.Delimiter == '\t' && hasBareQuotes(best.dialect, sample[best.end:])
	return best, true
}

func readHeader(p *plan, sample []byte, start int, delimiter byte) header {
	h := header{dialect: delimited.Dialect{Delimiter: delimiter}}
	var row delimited.Splitter
	var size int
	h.line, size = frame.Line(sample[start:])
	h.end = start + size
	row.Reset(h.dialect, h.line)
	_, _ = row.Split(0) // a faulty line is simply a poor header
	for _, cell := range row.Cells {
		h.names = append(h.names, strings.TrimSpace(string(cell)))
	}
	h.dialect.Columns = len(h.names)
	h.prose = delimiter != '\t' && bytes.Count(h.line, []byte{delimiter, ' '}) == bytes.Count(h.line, []byte{delimiter})
	index := newColumnIndex(h.names)
	for r, names := range index.dialect(p).names {
		// Times and mentions do not count, so that the header is the same whether or not they are read.
		if r := role(r); (r <= roleTitle || r >= roleRetweet && r < roleCount || r >= p.firstPart()) && len(index.find(names)) > 0 {
			h.known++
			h.hasText = h.hasText || r == roleText || r == roleTitle || r >= p.firstPart()
			h.hasProfile = h.hasProfile || r == roleLocation && p.readsProfiles()
		}
	}
	row.Reset(h.dialect, sample)
	for at := h.end; at < len(sample) && h.rows < rowsToCompare; {
		if at, _ = row.Split(at); !isBlank(row.Cells) {
			h.rows++
			h.cells = append(h.cells, slices.Clone(row.Cells))
			if len(row.Cells) >= named(h.names) && isBlank(row.Cells[min(len(row.Cells), len(h.names)):]) {
				h.alike++
			}
		}
	}
	wrapperNames := strings.Fields(wrappers)
	for i, name := range h.names {
		h.hasText = h.hasText || slices.Contains(wrapperNames, name) && slices.ContainsFunc(h.column(i), isObject)
	}
	return h
}

// column returns the first cells of a column.
func (h *header) column(i int) (cells [][]byte) {
	for _, row := range h.cells {
		if i < len(row) {
			cells = append(cells, row[i])
		}
	}
	return cells
}

// width returns the number of cells that are not empty.
func (h *header) width() int {
	return len(slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return name == "" }))
}

// named returns the number of columns without the nameless ones at the end.
func named(names []string) int {
	n := len(names)
	for n > 1 && names[n-1] == "" {
		n--
	}
	return n
}

// The grades of evidence that a line is the header, weakest first. Each leaves room for tie-breakers.
const (
	noHeader = 100*iota - 100
	merelyFirst
	headsRegularRows
	namesAField
	namesText
	namesSeveralFields
)

// rank says how much h looks like the header. A table is promised if the file's name or the user says that it is one.
func (h *header) rank(promised, wholeFile bool) int {
	columns := h.width()
	regular := h.rows > 0 && h.alike*2 > h.rows
	wordy := h.prose || slices.ContainsFunc(h.names, func(name string) bool { return strings.Count(name, " ") > 3 })
	first := h.titles == 0
	rowsMayFollow := first && h.rows == 0 && !wholeFile
	switch {
	case len(h.names) == 1:
		if h.hasProfile && promised && first || h.hasText && (promised || first && (h.rows > 0 || rowsMayFollow) && strings.EqualFold(h.names[0], "text")) {
			return namesText
		}
	case h.known > 1 && (promised || regular || first && !h.prose):
		return namesSeveralFields + 50*boolToInt(h.hasText) + 20*boolToInt(regular) + h.known
	case h.hasText && (promised || !wordy && (regular || rowsMayFollow) || first && regular && h.rows > 2):
		return namesText + 1 + boolToInt(regular)
	case h.known > 0 && regular && (promised || first && !wordy):
		return namesAField
	case first && columns > 1 && h.alike == h.rows && (h.dialect.Delimiter == '\t' && h.rows > 0 || !h.prose && h.rows > 1):
		return headsRegularRows + min(columns, 50)
	case promised && columns > 1:
		return merelyFirst + 1 + boolToInt(regular)
	}
	if promised {
		return merelyFirst
	}
	return noHeader
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// numberColumns makes h describe a table without a header, whose columns are called 1, 2, and so on.
func (h *header) numberColumns() {
	h.line, h.end, h.titles, h.hasText = nil, 0, 0, true
	for i := range h.names {
		h.names[i] = strconv.Itoa(i + 1)
	}
}

// hasBareQuotes reports whether most quotes in rows break the rules of quoting.
func hasBareQuotes(dialect delimited.Dialect, rows []byte) bool {
	var row delimited.Splitter
	row.Reset(dialect, rows)
	for at := 0; at < len(rows); {
		at, _ = row.Split(at)
	}
	return row.Stray > row.Quoted
}

func isBlank(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 && (cell[0] > ' ' || len(bytes.TrimSpace(cell)) > 0) {
			return false
		}
	}
	return true
}
