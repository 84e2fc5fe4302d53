package segment

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold normalises Unicode form, case and blank space. Names and mentions alike go
// through it before they are compared, so a saved linker depends on it.
func Fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " ")
}
