package cli

import (
	"errors"
	"flag"
	"fmt"
	"strings"
)

// List returns a flag for numbers with commas between them. Until it is set,
// the list holds its default alone.
func List[T int | float64](numbers *[]T, byDefault T) flag.Value {
	*numbers = []T{byDefault}
	return &list[T]{numbers}
}

type list[T int | float64] struct{ numbers *[]T }

func (l *list[T]) String() string {
	if l.numbers == nil {
		return ""
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(*l.numbers), "[]"), " ", ",")
}

func (l *list[T]) Set(value string) error {
	*l.numbers = nil
	for item := range strings.SplitSeq(value, ",") {
		var number T
		if _, err := fmt.Sscanln(item, &number); err != nil {
			return errors.New("want numbers with commas between them")
		}
		*l.numbers = append(*l.numbers, number)
	}
	return nil
}
