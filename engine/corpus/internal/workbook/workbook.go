// Package workbook turns the sheets of an Excel workbook into CSV.
package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/thedatashed/xlsxreader"
)

const (
	workbookPart = "xl/workbook.xml"
	stringsPart  = "xl/sharedStrings.xml"
	stylesPart   = "xl/styles.xml"

	// maxSize bounds a workbook's parts once unpacked, and its sheets as CSV: they are held in memory.
	maxSize = 2 << 30
	// maxColumns is Excel's own limit.
	maxColumns = 1 << 14
)

var errTooLarge = errors.New("a workbook of over 2 GiB unpacked is not supported; save the sheet as CSV UTF-8")

// Is reports whether a zip file is a workbook.
func Is(files []*zip.File) bool { return find(files, workbookPart) != nil }

func find(files []*zip.File, name string) *zip.File {
	if i := slices.IndexFunc(files, func(f *zip.File) bool { return f.Name == name }); i >= 0 {
		return files[i]
	}
	return nil
}

// Sheet is a sheet with something in it. Reading it gives CSV whose rows are all as wide.
type Sheet struct {
	Name  string
	rows  []row
	width int
	left  []byte // of the row that is being read
}

type row struct {
	text  []byte
	cells int
}

func (s *Sheet) Read(p []byte) (n int, err error) {
	for n < len(p) && len(s.left)+len(s.rows) > 0 {
		if len(s.left) == 0 {
			s.left = append(append(s.rows[0].text, bytes.Repeat([]byte(","), s.width-s.rows[0].cells)...), '\n')
			s.rows[0], s.rows = row{}, s.rows[1:]
		}
		copied := copy(p[n:], s.left)
		n, s.left = n+copied, s.left[copied:]
	}
	if n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}

// book is a workbook that is being converted.
type book struct {
	files []*zip.File
	epoch time.Time
	size  int

	// The library cuts dates off at the second, so that 13:45 may become 13:44:59. Without styles it leaves them as numbers.
	styled, unstyled *xlsxreader.XlsxFile
	escape           *regexp.Regexp
}

// Read converts the sheets that are not empty.
func Read(files []*zip.File) (sheets []*Sheet, err error) {
	b := book{files: files, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), escape: regexp.MustCompile(`_x00[0-9A-F]{2}_`)}
	if err = b.prepare(); err == nil {
		b.styled, err = xlsxreader.NewReaderZip(&zip.Reader{File: b.files})
	}
	for i := 0; err == nil && i < len(b.styled.Sheets); i++ {
		sheet := &Sheet{Name: b.styled.Sheets[i]}
		if err = b.convert(sheet); len(sheet.rows) > 0 {
			sheets = append(sheets, sheet)
		}
	}
	if err != nil && !errors.Is(err, errTooLarge) {
		err = fmt.Errorf("the workbook cannot be read; save the sheet as CSV UTF-8 (%w)", err)
	}
	return sheets, err
}

// prepare checks the parts, since the library takes a damaged sheet for a short one, and mends what it misreads.
func (b *book) prepare() error {
	var size uint64
	for _, f := range b.files {
		if !strings.HasSuffix(f.Name, ".xml") {
			continue
		}
		if size += min(f.UncompressedSize64, maxSize+1); size > maxSize {
			return errTooLarge
		}
		var content bytes.Buffer
		keep := io.Discard
		if f.Name == workbookPart || f.Name == stringsPart {
			keep = &content
		}
		part, err := f.Open()
		if err == nil {
			_, err = io.Copy(keep, part)
			_ = part.Close()
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s is damaged: %w", f.Name, err)
		case f.Name == workbookPart && regexp.MustCompile(`date1904=["'](1|true)`).Match(content.Bytes()):
			b.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		case f.Name == stringsPart: // its stated count would be allocated, and furigana would replace the text that they explain
			if b.files, err = replace(b.files, stringsPart, regexp.MustCompile(`(?s)<sst [^>]*>|<rPh .*?</rPh>`).ReplaceAllFunc(content.Bytes(), plain)); err != nil {
				return err
			}
		}
	}
	if find(b.files, stylesPart) != nil {
		return nil
	}
	var err error
	b.files, err = replace(b.files, stylesPart, []byte("<styleSheet/>"))
	return err
}

// plain drops a phonetic run, and the attributes of the table of strings.
func plain(element []byte) []byte {
	switch {
	case bytes.HasPrefix(element, []byte("<rPh")):
		return nil
	case bytes.HasSuffix(element, []byte("/>")):
		return []byte("<sst/>")
	}
	return []byte("<sst>")
}

// replace returns files with another content for one of them.
func replace(files []*zip.File, name string, content []byte) ([]*zip.File, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
	if err == nil {
		_, err = part.Write(content)
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		return nil, err
	}
	r, err := zip.NewReader(bytes.NewReader(buffer.Bytes()), int64(buffer.Len()))
	if err != nil {
		return nil, err
	}
	return append(r.File, slices.DeleteFunc(slices.Clone(files), func(f *zip.File) bool { return f.Name == name })...), nil
}

func (b *book) convert(sheet *Sheet) (err error) {
	var serials chan xlsxreader.Row // the same rows without styles, from the first date on
	var passed int
	for r := range b.styled.ReadRows(sheet.Name) { // to its end, which alone stops the library's goroutine
		if err == nil && serials == nil && slices.ContainsFunc(r.Cells, isDate) {
			serials, err = b.unstyledRows(sheet.Name, passed)
		}
		if passed++; err != nil {
			continue
		}
		raw := r
		if serials != nil {
			raw = <-serials
		}
		if err = errors.Join(r.Error, raw.Error); err == nil {
			err = b.addRow(sheet, r.Cells, raw.Cells)
		}
	}
	for open := serials != nil; open; {
		_, open = <-serials
	}
	return err
}

func isDate(c xlsxreader.Cell) bool { return c.Type == xlsxreader.TypeDateTime }

func (b *book) unstyledRows(sheet string, skip int) (chan xlsxreader.Row, error) {
	if b.unstyled == nil {
		files, err := replace(b.files, stylesPart, []byte("<styleSheet/>"))
		if err == nil {
			b.unstyled, err = xlsxreader.NewReaderZip(&zip.Reader{File: files})
		}
		if err != nil {
			return nil, err
		}
	}
	rows := b.unstyled.ReadRows(sheet)
	for range skip {
		<-rows
	}
	return rows, nil
}

func (b *book) addRow(sheet *Sheet, styled, raw []xlsxreader.Cell) error {
	var r row
	for i, cell := range raw {
		column := max(r.cells, min(cell.ColumnIndex(), maxColumns))
		r.text = append(r.text, bytes.Repeat([]byte(","), column-max(0, r.cells-1))...)
		r.text = append(append(append(r.text, '"'), strings.ReplaceAll(b.spell(cell, isDate(styled[i])), `"`, `""`)...), '"')
		r.cells = column + 1
	}
	sheet.rows, sheet.width = append(sheet.rows, r), max(sheet.width, r.cells)
	if b.size += len(r.text); int64(b.size) >= maxSize-1 {
		return errTooLarge
	}
	return nil
}

func (b *book) spell(cell xlsxreader.Cell, date bool) string {
	switch days, err := strconv.ParseFloat(cell.Value, 64); {
	case cell.Type == xlsxreader.TypeBoolean:
		return strconv.FormatBool(cell.Value == "1")
	case date && cell.Type == xlsxreader.TypeNumerical && err == nil:
		return time.Unix(b.epoch.Unix()+int64(math.Round(days*86400)), 0).UTC().Format(time.DateTime)
	case !strings.Contains(cell.Value, "_x00"):
		return cell.Value
	}
	return b.escape.ReplaceAllStringFunc(cell.Value, func(escape string) string { // of a control character, such as _x000D_
		code, _ := strconv.ParseUint(escape[2:6], 16, 8)
		return string(rune(code))
	})
}
