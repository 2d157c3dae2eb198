// Package geolocfile reads the model files of geoloc, the paper's program.
//
// A file is text, usually gzipped:
//
//	#LONGRANULARITY# columns
//	#TWEETMATRIX#, "x y prior" for every cell, #END#
//	#CENTROIDS#, "lat lon" for every cell, #END#
//	for each word: #WORD# index word, "lat lon" per occurrence, [#MATRIX#, "x y mass" lines,] #END#
//	#END#
//	#WORDMATRIX#, "x y mass" for the cells that words reach, #END#
package geolocfile

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
)

const magic = "#LONGRANULARITY# "

// File is what a model file holds, less the words' own matrices, which follow from the rest.
type File struct {
	Grid      geo.Grid
	Prior     []float32            // per cell
	Centroids map[uint32]geo.Point // those that are not their cell's midpoint
	WordMass  []float32            // per cell

	Words       intern.Table
	Sites       []geo.Point // the distinct points of the occurrences
	Occurrences []Occurrence
}

// Occurrence is a word's number in the upper half, and a site's in the lower, so that they sort by word.
type Occurrence uint64

// Word is the number of the word that occurred.
func (o Occurrence) Word() uint32 { return uint32(o >> 32) }

// Site is the number of the site where it did.
func (o Occurrence) Site() uint32 { return uint32(o) }

// Is reports whether a file starts like one of geoloc's models.
func Is(path string) bool {
	// Opening a pipe would block, so look first.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text, err := unpack(file)
	if err != nil {
		return false
	}
	start, _ := bufio.NewReader(text).Peek(len(magic))
	return string(start) == magic
}

// Read parses a model file.
func Read(ctx context.Context, path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// A real model takes a few times its size. Only a file made to exhaust memory comes near this.
	const baseBytes, bytesPerStored = 128 << 20, 32
	f, err := parse(ctx, file, baseBytes+bytesPerStored*info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func unpack(stored io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(stored, 64<<10)
	if start, _ := buffered.Peek(2); bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}
