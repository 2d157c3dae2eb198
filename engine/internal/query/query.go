// Package query turns posts into what a method scores, by the recipe that a model stores.
// Locating, calibrating and tuning all build their queries here.
package query

import (
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
	"geokde/kernels"
)

// Term is a known word of a document.
type Term struct {
	format.Word
	Count int32
	Field token.Field
}

// Query is a document, or an author's documents together.
type Query struct {
	Terms   []Term           // each word once per field
	Home    *toponym.Home    // the profile's location, if the gazetteer can read it
	Heard   []kernels.Sparse // rows that say where the authors linked to this one are
	Words   int              // how many words of the text and profile are known
	Unknown int              // how many words of the text are not
	Posts   int
	// Informed is false where nothing is known that could place the document.
	Informed bool
}
