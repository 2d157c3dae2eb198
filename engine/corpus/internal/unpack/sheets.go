package unpack

import (
	"archive/zip"
	"io"
	"strings"

	"geokde/engine/corpus/internal/workbook"
)

// sheets is a workbook, seen as an archive of CSV files.
type sheets struct{ entries []Entry }

func newSheets(files []*zip.File, name string, layers int) (Archive, error) {
	all, err := workbook.Read(files)
	if err != nil {
		return nil, err
	}
	var a sheets
	for _, sheet := range all {
		entry := Entry{Name: name, Sole: len(all) == 1, Sheet: true, layers: layers, open: func(c *Content) error {
			c.Stream = &Stream{r: io.MultiReader(strings.NewReader(BOM), sheet)} // the mark overrides any encoding that is given
			return nil
		}}
		if !entry.Sole {
			entry.Name = memberName(name, sheet.Name)
		}
		a.entries = append(a.entries, entry)
	}
	return &a, nil
}

func (a *sheets) Next() (Entry, bool) {
	if len(a.entries) == 0 {
		return Entry{}, false
	}
	entry := a.entries[0]
	a.entries = a.entries[1:]
	return entry, true
}
