// Package option reports a bad option by its field, in a way that lets a command name its flag instead.
package option

import (
	"errors"
	"fmt"
	"regexp"
)

// Err is wrapped by every error that an option's value is to blame for.
var Err = errors.New("wrong option")

// Error is a complaint about the value of an option.
type Error struct {
	Field string // the first that the message names, such as "MinConfidence"; empty if it names none

	format string
	args   []any
}

var fieldInBraces = regexp.MustCompile(`\{([A-Z][A-Za-z.]*)\}`)

// Errorf is fmt.Errorf for a format that names fields in braces: "{Top} %d is out of range".
func Errorf(format string, args ...any) error {
	e := &Error{format: format, args: args}
	if match := fieldInBraces.FindStringSubmatch(format); match != nil {
		e.Field = match[1]
	}
	_ = fmt.Errorf(format, args...) // makes go vet check the callers' formats
	return e
}

// Blame marks an error, unless it is nil, as caused by an option.
func Blame(err error) error {
	if err == nil || errors.Is(err, Err) {
		return err
	}
	return Errorf("%w", err)
}

// Message is the error's text, with each field called what name returns for it.
func (e *Error) Message(name func(field string) string) string {
	format := fieldInBraces.ReplaceAllStringFunc(e.format, func(field string) string { return name(field[1 : len(field)-1]) })
	return fmt.Errorf(format, e.args...).Error()
}

func (e *Error) Error() string { return e.Message(func(field string) string { return field }) }

// Unwrap returns Err, and what the format wraps.
func (e *Error) Unwrap() []error { return []error{Err, fmt.Errorf(e.format, e.args...)} }
