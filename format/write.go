package format

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// Draft is a model in the making, without rows.
type Draft struct {
	Settings   Settings
	Cells      Cells
	Sites      Sites // empty when observations refer to cells
	Vocabulary *Vocabulary

	Observations []byte   // the stored form of each row's observations, joined
	Offsets      []uint64 // where each starts, and the last one ends
}

// Model turns the draft into an on-demand model in memory.
func (d *Draft) Model() (*Model, error) {
	settings, err := json.Marshal(d.Settings)
	if err != nil {
		return nil, err
	}
	type part struct {
		name string
		data []byte
	}
	parts := []part{
		{settingsSection, settings},
		{candidatesSection, appendSet(nil, d.Cells.Candidates)},
		{numbersSection, bytesOf(d.Cells.Number)},
	}
	if d.Cells.Region != nil {
		parts = append(parts, part{regionsSection, bytesOf(d.Cells.Region)}, part{regionKeysSection, []byte(strings.Join(d.Cells.RegionKeys, "\n"))})
	}
	for _, c := range slices.Concat(d.Cells.columns(), d.Cells.affinityColumn(), d.Sites.columns()) {
		parts = append(parts, part{c.name, bytesOf(*c.values)})
	}
	parts = append(parts,
		part{slotsSection, d.Vocabulary.slots}, part{keysSection, d.Vocabulary.keys},
		part{observationOffsetsSection, bytesOf(d.Offsets)}, part{observationsSection, d.Observations})

	size := pageBytes
	for _, p := range parts {
		size += len(p.data) + len(p.data)/1000
	}
	file := bytes.NewBuffer(make([]byte, 0, size))
	w := containerWriter{write: file.Write}
	for _, p := range parts {
		w.begin(p.name)
		w.add(p.data)
	}
	if _, err := w.finish(); err != nil {
		return nil, err
	}
	return Parse(file.Bytes())
}

// Write copies the model in the current version, without its stored rows. If rows is
// not nil, it is called once to add rows in order, from the first. Write returns the new file's
// contents and size. Call it within Use.
func (m *Model) Write(out io.Writer, rows func(add func(row []byte) error) error) ([]Section, int64, error) {
	w := containerWriter{write: out.Write}
	for _, s := range m.sections {
		if s.Name == rowsSection || s.Name == rowOffsetsSection {
			continue
		}
		data, err := m.read(s, 0, s.Bytes)
		if s.Name == settingsSection && err == nil {
			data, err = json.Marshal(m.Settings)
		}
		if err != nil {
			return nil, 0, err
		}
		w.begin(s.Name)
		w.add(data)
	}
	if rows != nil {
		offsets := make([]uint64, 1, m.RowCount()+1)
		w.begin(rowsSection)
		err := rows(func(row []byte) error {
			w.add(row)
			offsets = append(offsets, offsets[len(offsets)-1]+uint64(len(row)))
			return w.err
		})
		if err != nil {
			return nil, 0, err
		}
		w.begin(rowOffsetsSection)
		w.add(bytesOf(offsets))
	}
	size, err := w.finish()
	return w.sections, size, err
}
