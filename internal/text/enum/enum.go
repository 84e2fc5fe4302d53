// Package enum gives a set of constants their names, for flags, JSON and messages.
package enum

import (
	"fmt"
	"slices"
	"strings"
)

// A Set names the constants of a type, which count from 0.
type Set[T ~int] struct {
	kind  string
	names []string
}

// Of returns the set of the names, which are in lower case. kind says what they
// name, such as "layout", for errors.
func Of[T ~int](kind string, names ...string) Set[T] { return Set[T]{kind, names} }

// Check returns an error if a value is none of the constants.
func (s Set[T]) Check(value T) error {
	if value < 0 || int(value) >= len(s.names) {
		return fmt.Errorf("unknown %s %d", s.kind, int(value))
	}
	return nil
}

// String returns a constant's name, or any other value's number.
func (s Set[T]) String(value T) string {
	if s.Check(value) != nil {
		return fmt.Sprint(int(value))
	}
	return s.names[value]
}

// Marshal returns a constant's name.
func (s Set[T]) Marshal(value T) ([]byte, error) { return []byte(s.String(value)), s.Check(value) }

// Unmarshal takes a name in either case.
func (s Set[T]) Unmarshal(value *T, name []byte) error {
	i := slices.Index(s.names, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("unknown %s %q: use one of %s", s.kind, name, strings.Join(s.names, ", "))
	}
	*value = T(i)
	return nil
}
