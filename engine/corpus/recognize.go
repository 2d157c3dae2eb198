package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"geokde/engine/corpus/internal/delimited"
	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/internal/frame"
	"geokde/engine/internal/jsonscan"
)

// sampleSize is how much of a file its format is told from.
const sampleSize = 64 << 10

// textFormat says how to read a text file.
type textFormat struct {
	parser    parser
	cutter    frame.Cutter
	chunkSize int
	borrows   bool
	preamble  int   // bytes before the first record
	titles    int64 // lines of those that are neither blank nor the header
	warning   string
}

// recognize chooses the parser for s by its first bytes, or returns why there is none.
func (s *source) recognize(w *worker, b *batch) error {
	p := b.plan
	s.dateOrder = p.dateOrder
	if isParquet(s.content.Peek(8)) {
		return s.openParquet(b)
	}
	if err := unsupported(s.content.Peek(16)); err != nil {
		return err
	}
	text := s.content.Text(p.charset, sampleSize)
	sample := text.Peek(sampleSize)
	if len(sample) == 0 && text.Ended() {
		return nil
	}
	format, err := s.formatOf(p, sample, text.Ended())
	if err == nil {
		err = s.tryOut(w, p, format, sample[format.preamble:], text.Ended())
	}
	if text.Err() != nil && (err != nil || len(sample) == 0) {
		return frame.Explain(text.Err())
	} else if err != nil {
		return err
	}
	line := 1 + frame.CountLines(sample[:format.preamble])
	text.Discard(format.preamble)
	s.parser, s.borrows = format.parser, format.borrows
	s.chunks = frame.NewReader(text, format.cutter, format.chunkSize, line)
	b.summary.Files, b.summary.Skipped.Headers, b.warning = 1, format.titles, format.warning
	return nil
}

// formatOf chooses among the text formats. The sample may be the whole file.
func (s *source) formatOf(p *plan, sample []byte, whole bool) (textFormat, error) {
	if isBinary(sample) {
		const reason = "it is not text in a known format; if it is UTF-16 without a byte-order mark, use --encoding utf-16le"
		if promisesData(s.name) {
			return textFormat{}, errors.New(reason)
		}
		return textFormat{}, foreignError(reason)
	}
	if lines := (frame.Lines{}).Cut(sample); !whole && lines > 0 && !startsAsJSON(sample) {
		sample = sample[:lines]
	}
	if err := s.companion(sample); err != nil {
		return textFormat{}, err
	}
	format, ext := p.Format, extension(s.name)
	switch {
	case s.entry.Sheet:
		return s.sheetFormat(p, sample, whole)
	case (format == FormatAuto || format == FormatJSON) && isServerEvents(sample):
		return textFormat{parser: serverEvents{}, cutter: serverEvents{}, chunkSize: p.jsonChunk}, nil
	case format == FormatParquet && (promisesData(s.name) || !s.several):
		return textFormat{}, errors.New("it is not a Parquet file; check --format")
	case format == FormatParquet:
		return textFormat{}, foreignError("it is not a Parquet file")
	case format == FormatText || format == FormatGeoloc:
		return lineFormat(p, format)
	case format == FormatJSON || format == FormatAuto && (isJSON(sample) || isArchiveScript(sample)):
		return s.jsonFormat(p, sample)
	}
	header, found := findHeader(p, sample, ext, whole)
	switch {
	case found && (header.hasText || !s.several || promisesData(s.name) || mayBePlainText(s.name)):
		return tableFormat(p, header)
	case isAmong(ext, ".json .jsonl .ndjson"):
		return s.jsonFormat(p, sample)
	case s.several && !mayBePlainText(s.name):
		return textFormat{}, foreignError("it is neither JSON nor a table; for one document a line, use --format text")
	}
	plain, err := lineFormat(p, FormatText)
	if s.several {
		plain.warning = "read as plain text, one document a line; --format text says so without this warning"
	}
	return plain, err
}

// isBinary allows for a few damaged bytes, and for the block of zeros that a crash leaves behind.
func isBinary(sample []byte) bool {
	if bytes.HasPrefix(sample, []byte("%PDF-")) {
		return true
	}
	head := sample[:min(len(sample), 1024)]
	if line, _, whole := bytes.Cut(head, []byte("\n")); whole && len(line) > 4 && utf8.Valid(line) && controls(line) == 0 {
		head = bytes.ReplaceAll(head, []byte{0}, nil)
	}
	return controls(head) > 1+len(head)/32
}

func controls(data []byte) (n int) {
	for _, c := range data {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b' && c != '\x1e' {
			n++
		}
	}
	return n
}

func startsAsJSON(sample []byte) bool {
	rest := bytes.TrimLeft(sample, " \t\r\n\x1e")
	inner, inArray := bytes.CutPrefix(rest, []byte("["))
	inner = bytes.TrimSpace(inner)
	if inArray && string(inner) == "]" {
		return true
	}
	inner, isObject := bytes.CutPrefix(inner, []byte("{"))
	inner = bytes.TrimSpace(inner)
	return isObject && (len(inner) == 0 || inner[0] == '"' || inner[0] == '}')
}

// isJSON also accepts a file that starts with a few lines of a log, or in the middle of a record.
func isJSON(sample []byte) bool {
	objects, others := 0, 0
	for line := range bytes.Lines(sample) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte(`{"`)) && bytes.HasSuffix(line, []byte("}")) {
			objects++
		} else if len(line) > 0 {
			others++
		}
	}
	return startsAsJSON(sample) || objects > 0 && objects >= others
}

// isArchiveScript recognizes the data files of a Twitter account's archive.
func isArchiveScript(sample []byte) bool {
	sample = bytes.TrimSpace(sample)
	return bytes.HasPrefix(sample, []byte("window.YTD.")) || bytes.HasPrefix(sample, []byte("Grailbird.data."))
}

func (s *source) jsonFormat(p *plan, sample []byte) (textFormat, error) {
	format := textFormat{chunkSize: p.jsonChunk}
	if variable, _, ok := bytes.Cut(sample, []byte("=")); ok && isArchiveScript(sample) {
		name := bytes.Split(variable, []byte("."))[2]
		if !isAmong(string(name), "tweet tweets community_tweet") && !bytes.HasPrefix(name, []byte("tweets_")) {
			return format, foreignError("this part of an account's archive holds no tweets; they are in tweets.js")
		}
		format.preamble = len(variable) + 1
	}
	var records jsonRecords
	if start := listStart(sample); start > 0 {
		format.preamble, records.wrapped = start, true
	}
	rest := bytes.TrimSpace(sample[format.preamble:])
	records.inArray = bytes.HasPrefix(rest, []byte("[")) && (len(rest) == 1 || startsAsJSON(rest))
	if format.cutter = (&jsonscan.Cutter{InArray: records.inArray}); records.wrapped {
		format.cutter = &listCutter{jsonscan.Cutter{InArray: true}}
	}
	var err error
	records.sidecar, err = s.sidecar()
	format.parser = records
	return format, err
}

// sheetFormat skips a workbook's other sheets, such as its notes.
func (s *source) sheetFormat(p *plan, sample []byte, whole bool) (textFormat, error) {
	header, found := findHeader(p, sample, ".csv", whole)
	if !found {
		return textFormat{}, foreignError("the sheet holds no table")
	}
	format, err := tableFormat(p, header)
	if err != nil && !s.entry.Sole && !header.hasText {
		err = foreignError(err.Error())
	}
	return format, err
}

func tableFormat(p *plan, h header) (textFormat, error) {
	columns, err := newLayout(p, h.names, h.column)
	if err != nil {
		return textFormat{}, err
	}
	return textFormat{
		parser: newTable(columns, h), cutter: &delimited.Cutter{Dialect: h.dialect},
		chunkSize: p.lineChunk, borrows: true, preamble: h.end, titles: h.titles,
	}, nil
}

// tryOut parses the sample, to refuse a file whose every record would be lost or wrong.
func (s *source) tryOut(w *worker, p *plan, format textFormat, sample []byte, whole bool) error {
	if format.borrows && !p.Geotags && !p.Times {
		return nil
	}
	if !whole {
		sample = sample[:format.cutter.Cut(sample)]
	}
	trial := new(batch)
	trial.reset(p, s)
	trial.chunk.Data = sample
	format.parser.parse(w, trial)
	if order := trial.evidence.dateOrders; order == timestamp.DayFirst || order == timestamp.MonthFirst {
		s.dateOrder = order
	}
	switch e := trial.evidence; {
	case e.textless > 0 && int64(e.textless) == trial.count && (whole && trial.summary.Skipped.Notices == 0 || e.textless >= 5):
		return e.noText
	case e.swapped > 0 && e.orderUnknown():
		return errUnordered
	case e.swapped >= 3 && e.upright == 0 && int64(e.swapped)*20 >= trial.count-trial.summary.NoGeotag:
		// The rows that happen to be in range are just as wrong.
		return fmt.Errorf("%d of its first latitudes are out of range: %w", e.swapped, geotag.ErrSwapped)
	}
	return nil
}
