package format

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"
)

// The names of the sections.
const (
	settingsSection           = "settings"
	candidatesSection         = "cells.candidates"
	numbersSection            = "cells.number"
	regionsSection            = "cells.region"
	regionKeysSection         = "regions"
	siteLatSection            = "sites.lat"
	siteLonSection            = "sites.lon"
	slotsSection              = "vocabulary.slots"
	keysSection               = "vocabulary.keys"
	observationsSection       = "observations"
	observationOffsetsSection = "observations.offsets"
	rowsSection               = "rows"
	rowOffsetsSection         = "rows.offsets"
)

// Model is a parsed model file, safe for concurrent use. Every slice that it
// hands out, Cells included, borrows the file: touch them only within Use.
type Model struct {
	Settings Settings
	Cells    Cells

	*container
	*mapping
	slots, keys                      Section
	observations, observationOffsets Section
	rows, rowOffsets                 Section
	siteCount                        int
	rowMask                          uint32 // leaves out the marks, where words have them
}

// Parse reads a model from memory, and keeps the bytes.
func Parse(file []byte) (*Model, error) {
	m := &Model{mapping: &mapping{data: file}}
	if err := m.parse(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) parse() (err error) {
	if m.container, err = parseContainer(m.data); err != nil {
		return err
	}
	settings, err := m.readAll(settingsSection)
	if err != nil {
		return err
	}
	if json.Unmarshal(settings, &m.Settings) != nil || m.version == 1 && m.Settings.migrateVersion1(settings) != nil || !m.Settings.Shape.valid() {
		return damaged("section %s", settingsSection)
	}
	if m.rowMask = rowMask; m.Settings.Recipe.Gazetteer != "" {
		m.rowMask = NoRow
	}
	m.slots, m.keys = m.section(slotsSection), m.section(keysSection)
	m.observations, m.observationOffsets = m.section(observationsSection), m.section(observationOffsetsSection)
	m.rows, m.rowOffsets = m.section(rowsSection), m.section(rowOffsetsSection)
	if m.slots.Bytes == 0 || m.slots.Bytes%lineBytes != 0 || m.slots.Bytes/slotBytes > MostWordIDs || m.observationOffsets.Bytes < 8 ||
		m.rowOffsets.Bytes > m.observationOffsets.Bytes {
		return damaged("a section has the wrong size")
	}
	if m.siteCount = int(m.section(siteLatSection).Bytes / 4); m.siteCount == 0 {
		m.siteCount = m.Settings.Shape.Slots()
	}
	return m.parseCells()
}

func (m *Model) parseCells() error {
	slots, rows := m.Settings.Shape.Slots(), uint64(m.Settings.GridRows)
	numbers, err := m.readAll(numbersSection)
	if err != nil {
		return err
	}
	if m.Cells.Number = view[uint32](numbers); len(m.Cells.Number) != slots || rows == 0 || rows > math.MaxUint16 || 2*rows*rows > NoCell {
		return damaged("section %s", numbersSection)
	}
	for _, number := range m.Cells.Number {
		if number != NoCell && uint64(number) >= 2*rows*rows {
			return damaged("section %s: a cell is off the grid", numbersSection)
		}
	}
	candidates, err := m.readAll(candidatesSection)
	if err != nil {
		return err
	}
	m.Cells.Candidates = roaring.New()
	if _, ok := viewSet(m.Cells.Candidates, candidates); !ok || m.Cells.Candidates.Contains(NoCell) {
		return damaged("section %s", candidatesSection)
	}
	if affinity, tiles := m.Cells.affinityColumn(), m.Settings.Shape.Tiles; m.section(affinity[0].name).Bytes > 0 {
		if err := m.readColumns(affinity, tiles*tiles); err != nil {
			return err
		}
	}
	if err := m.parseRegions(); err != nil {
		return err
	}
	return m.readColumns(m.Cells.columns(), slots)
}

func (m *Model) parseRegions() error {
	regions, err := m.readAll(regionsSection)
	if err != nil || len(regions) == 0 {
		return err
	}
	keys, err := m.readAll(regionKeysSection)
	if err != nil {
		return err
	}
	c := &m.Cells
	c.Region, c.RegionKeys = view[uint32](regions), strings.Split(string(keys), "\n")
	if len(c.Region) != len(c.Number) || int(slices.Max(c.Region)) >= len(c.RegionKeys) {
		return damaged("section %s", regionsSection)
	}
	return nil
}

// Version is the format version of the file. The settings are always those of the current one.
func (m *Model) Version() int { return m.version }

func (m *Model) readColumns(columns []column, length int) error {
	for _, c := range columns {
		data, err := m.readAll(c.name)
		if err != nil {
			return err
		}
		if *c.values = view[float32](data); len(*c.values) != length {
			return damaged("section %s has the wrong size", c.name)
		}
		for _, value := range *c.values {
			if !(value >= c.min && value <= c.max) {
				return damaged("section %s: a value is out of range", c.name)
			}
		}
	}
	return nil
}

// Sites checks and returns the points that observations refer to.
func (m *Model) Sites() (sites Sites, err error) {
	err = m.readColumns(sites.columns(), m.siteCount)
	return sites, err
}

// SiteCount is above every site of the observations.
func (m *Model) SiteCount() int { return m.siteCount }

// Sections is the table of contents.
func (m *Model) Sections() []Section { return m.sections }

// Bytes is the size of the file.
func (m *Model) Bytes() int64 { return int64(len(m.data)) }

// Fingerprint tells models apart: it hashes the checksums of all pages.
func (m *Model) Fingerprint() uint64 { return xxhash.Sum64(m.checksums) }

// RowCount is the number of distinct rows, stored or not.
func (m *Model) RowCount() int { return int(m.observationOffsets.Bytes/8) - 1 }

// StoredRowCount is how many rows the file holds: the first ones, which are those of the commonest words.
func (m *Model) StoredRowCount() int { return max(0, int(m.rowOffsets.Bytes/8)-1) }

// Precomputed reports whether the file holds every row.
func (m *Model) Precomputed() bool { return m.rowOffsets.Bytes == m.observationOffsets.Bytes }

// ReadObservations fills o with what a row is made from.
func (m *Model) ReadObservations(o *Observations, row uint32) error {
	start, end, err := m.record(m.observationOffsets, row)
	if err != nil {
		return err
	}
	record, err := m.read(m.observations, start, end)
	if err == nil && !o.decode(record, m.siteCount) {
		err = damaged("section %s: record %d", observationsSection, row)
	}
	return err
}

// StoredRows is all the stored rows, unchecked. Read only what CheckRow vouches for.
func (m *Model) StoredRows() []byte { return m.body[m.rows.Offset:][:m.rows.Bytes] }

// CheckRow checks a stored row, and returns where in StoredRows it lies.
func (m *Model) CheckRow(row uint32) (start, end uint64, err error) {
	if start, end, err = m.record(m.rowOffsets, row); err != nil {
		return 0, 0, err
	}
	data, err := m.read(m.rows, start, end)
	if err == nil && (start%RowAlign != 0 || !m.Settings.Shape.validRow(data)) {
		err = damaged("section %s: row %d", rowsSection, row)
	}
	return start, end, err
}

// view reads bytes as little-endian values in place, which byteorder.go makes sure the CPU does.
func view[T uint32 | float32](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}

func bytesOf[T uint32 | float32 | uint64](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}
