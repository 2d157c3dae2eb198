// Package starter holds the model that is built in. cmd/starter rebuilds it.
package starter

import (
	_ "embed"

	"geokde/format"
)

//go:embed starter.geokde
var file []byte

// Open returns the model, which is used where it lies in the program.
func Open() (*format.Model, error) { return format.Parse(file) }
