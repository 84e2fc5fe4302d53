package textio

import (
	"errors"
	"fmt"
	"reflect"
)

// ErrColumns is the cause of errors about a table whose columns must be named.
var ErrColumns = errors.New("the columns are not clear")

// An Error says where a file is wrong, and why. Users see it as the root
// package's ParseError, which has the same fields.
type Error struct {
	File string // empty when the reader has no name
	Line int    // from 1; 0 when the fault is not on one line
	Err  error
}

// Error has the form "file:line: cause".
func (e *Error) Error() string {
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	case e.File != "":
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	case e.Line > 0:
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// As lets errors.As find the error as a *medspan.ParseError. That type cannot
// be named here, below the root package, but a pointer converts to it.
func (e *Error) As(target any) bool {
	from, to := reflect.ValueOf(e), reflect.ValueOf(target).Elem()
	if !from.CanConvert(to.Type()) {
		return false
	}
	to.Set(from.Convert(to.Type()))
	return true
}
