// Package named stores a list of coefficients by name, so that a model stays readable when the list grows.
package named

import (
	"encoding/json"
	"fmt"
	"slices"

	"geokde/format"
)

// Marshal writes an object with the values that are not zero.
func Marshal[T comparable](names []string, values []T) ([]byte, error) {
	var zero T
	object := map[string]T{}
	for i, value := range values {
		if value != zero {
			object[names[i]] = value
		}
	}
	return json.Marshal(object)
}

// Unmarshal reads such an object. A value that it lacks is left alone.
func Unmarshal[T any](data []byte, names []string, values []T) error {
	var object map[string]T
	if err := json.Unmarshal(data, &object); err != nil {
		return err
	}
	for name, value := range object {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("%w: the model has a coefficient %q, which this release lacks; upgrade geokde", format.ErrVersion, name)
		}
		values[i] = value
	}
	return nil
}
