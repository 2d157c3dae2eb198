package geolocfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/paper"
	"geokde/format"
)

const mostLineBytes = 1 << 20

// About what each thing costs in memory by the time it is part of a model.
const (
	occurrenceBytes = 16
	siteBytes       = 96
	wordBytes       = 96
	cellBytes       = 16
)

var errTooLarge = errors.New("it unpacks to far more than a model of its size holds; if you trust it, gunzip it first")

// parser stops at its first error: from then on, every line is empty.
type parser struct {
	File
	ctx    context.Context
	lines  *bufio.Scanner
	line   []byte
	number int
	room   int64 // bytes of memory left
	siteOf map[[2]float32]uint32
	err    error
}

// parse reads a model in about room bytes of memory, or fails.
func parse(ctx context.Context, stored io.Reader, room int64) (*File, error) {
	text, err := unpack(stored)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", err, format.ErrDamaged)
	}
	p := &parser{ctx: ctx, lines: bufio.NewScanner(text), room: room, siteOf: map[[2]float32]uint32{}}
	p.lines.Buffer(make([]byte, 64<<10), mostLineBytes)
	p.next()
	p.readGrid()
	p.Prior = p.readMatrix("#TWEETMATRIX#")
	p.readCentroids()
	for p.err == nil && p.inSection("#WORD# ") {
		p.readWord()
	}
	p.skip("#END#")
	p.WordMass = p.readMatrix("#WORDMATRIX#")
	if p.err == nil && len(p.line) > 0 {
		p.damaged("more follows the model's end")
	}
	if p.err != nil {
		return nil, p.err
	}
	return &p.File, nil
}

func (p *parser) fail(err error) { p.err, p.line = cmp.Or(p.err, err), nil }

func (p *parser) damaged(cause string) {
	p.fail(fmt.Errorf("line %d: %s: %w", p.number, cause, format.ErrDamaged))
}

// next moves to the next line, which is empty at the end of the file.
func (p *parser) next() {
	if p.number++; p.number%(1<<16) == 1 && p.ctx.Err() != nil {
		p.fail(p.ctx.Err())
	}
	if p.line = nil; p.err == nil && p.lines.Scan() {
		p.line = p.lines.Bytes()
	}
	if err := p.lines.Err(); err != nil {
		p.damaged(err.Error())
	}
}

func (p *parser) skip(mark string) {
	if string(p.line) != mark {
		p.damaged(mark + " is missing")
	}
	p.next()
}

func (p *parser) inSection(mark string) bool { return bytes.HasPrefix(p.line, []byte(mark)) }

func (p *parser) atNumbers() bool { return len(p.line) > 0 && p.line[0] != '#' }

// spend reports whether parsing may go on, and take that much more memory.
func (p *parser) spend(size int) bool {
	if p.room -= int64(size); p.room < 0 {
		p.fail(errTooLarge)
	}
	return p.err == nil
}

// numbers reads as many as the line should hold. They are float32 in geoloc.
func (p *parser) numbers(into []float32) {
	rest := p.line
	for i := range into {
		var field []byte
		field, rest, _ = bytes.Cut(rest, []byte(" "))
		value, err := strconv.ParseFloat(string(field), 32)
		if err != nil || math.IsNaN(value) || i == len(into)-1 && len(rest) > 0 {
			p.damaged(fmt.Sprintf("it should hold %d numbers", len(into)))
			return
		}
		into[i] = float32(value)
	}
}

func (p *parser) point() geo.Point {
	var values [2]float32
	p.numbers(values[:])
	point := geo.Point{Lat: float64(values[0]), Lon: float64(values[1])}
	if !point.Valid() {
		p.damaged("the point is not on the globe")
	}
	return point
}

// NewGrid is the grid with that many columns round the globe.
func NewGrid(columns int) (geo.Grid, error) {
	const most = int(360 / paper.FinestGrid)
	if columns < 4 || columns > most || columns%2 != 0 {
		return geo.Grid{}, fmt.Errorf("--longranularity %d does not fit the globe: train with an even number from 4 to %d", columns, most)
	}
	return geo.Grid{Rows: columns / 2}, nil
}

func (p *parser) readGrid() {
	text, found := bytes.CutPrefix(p.line, []byte(magic))
	columns, err := strconv.Atoi(string(text))
	if !found || err != nil {
		p.damaged("the number of columns is missing")
	} else if p.Grid, err = NewGrid(columns); err != nil {
		p.fail(err)
	}
	p.next()
}

func (p *parser) readMatrix(mark string) []float32 {
	const mostMass = 1e20
	if p.skip(mark); !p.spend(cellBytes * p.Grid.Cells()) {
		return nil
	}
	masses, columns := make([]float32, p.Grid.Cells()), p.Grid.Columns()
	for ; p.atNumbers(); p.next() {
		var values [3]float32
		p.numbers(values[:])
		x, y, mass := values[0], values[1], values[2]
		if x < 0 || x >= float32(columns) || y < 0 || y >= float32(p.Grid.Rows) || mass < 0 || mass > mostMass {
			p.damaged("the cell or its mass is out of range")
			return nil
		}
		masses[int(y)*columns+int(x)] = mass
	}
	p.skip("#END#")
	return masses
}

func (p *parser) readCentroids() {
	p.skip("#CENTROIDS#")
	p.Centroids = map[uint32]geo.Point{}
	for cell := uint32(0); int(cell) < p.Grid.Cells() && p.err == nil; cell++ {
		point, middle := p.point(), p.Grid.Midpoint(cell)
		if (float32(point.Lat) != float32(middle.Lat) || float32(point.Lon) != float32(middle.Lon)) && p.spend(siteBytes) {
			p.Centroids[cell] = point
		}
		p.next()
	}
	p.skip("#END#")
}

// readWord gives one number to words that differ by a carriage return, which training on CRLF lines left there.
func (p *parser) readWord() {
	_, key, _ := bytes.Cut(p.line[len("#WORD# "):], []byte(" "))
	if !p.spend(wordBytes + 4*len(key)) {
		return
	}
	word, _ := p.Words.Add(key, intern.Hash(key))
	for p.next(); p.atNumbers() && p.spend(occurrenceBytes); p.next() {
		p.Occurrences = append(p.Occurrences, Occurrence(word)<<32|Occurrence(p.site(p.point())))
	}
	if string(p.line) == "#MATRIX#" {
		for p.next(); p.atNumbers(); {
			p.next()
		}
	}
	p.skip("#END#")
}

func (p *parser) site(point geo.Point) uint32 {
	key := [2]float32{float32(point.Lat), float32(point.Lon)}
	site, known := p.siteOf[key]
	if !known && p.spend(siteBytes) {
		site = uint32(len(p.Sites))
		p.siteOf[key], p.Sites = site, append(p.Sites, point)
	}
	return site
}
