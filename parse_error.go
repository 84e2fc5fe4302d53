package medspan

import (
	"errors"
	"fmt"
)

// ErrColumns is the cause of errors about a table whose columns cannot be told
// apart for sure. The reader's config can name them, in its Columns.
var ErrColumns = errors.New("the columns are not clear")

// A ParseError says where a file is wrong, and why. [errors.As] finds one in
// the errors that this module's readers return about a file's content.
type ParseError struct {
	// File is empty when the reader has no Name method, as an *os.File has.
	File string
	// Line counts from 1. It is 0 when the fault is not on one line.
	Line int
	Err  error
}

// Error has the form "file:line: cause".
func (e *ParseError) Error() string {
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
func (e *ParseError) Unwrap() error { return e.Err }
