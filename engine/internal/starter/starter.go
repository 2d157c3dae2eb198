// Package starter holds the model that is built in.
package starter

import (
	_ "embed"

	"geokde/format"
)

//go:embed starter.geokde
var file []byte

// Open parses the model in place.
func Open() (*format.Model, error) { return format.Parse(file) }
