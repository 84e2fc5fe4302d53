package server

import "io"

// An answer is the body of a response. A long one is rendered twice, for its length
// and to send it, since it can take many times the memory of its document.
type answer struct {
	render func(io.Writer) error
	length int
	held   []byte // all of it, if it is no longer than chunkSize
}

func newAnswer(render func(io.Writer) error) (*answer, error) {
	a := &answer{render: render}
	return a, render(a)
}

// Write takes the first rendering.
func (a *answer) Write(p []byte) (int, error) {
	a.length += len(p)
	if a.length <= chunkSize {
		a.held = append(a.held, p...)
	} else {
		a.held = nil
	}
	return len(p), nil
}

func (a *answer) writeTo(w io.Writer) error {
	if a.length > chunkSize {
		return a.render(w)
	}
	_, err := w.Write(a.held)
	return err
}
