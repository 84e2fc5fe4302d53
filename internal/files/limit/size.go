package limit

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var sizePattern = regexp.MustCompile(`^\s*(\d{1,18})\s*(?:([KMG])I?)?B?\s*$`)

// ParseSize reads a positive number, which may end in KB, MB or GB. Each is 1,024 of the one before.
func ParseSize(text string) (int, error) {
	if match := sizePattern.FindStringSubmatch(strings.ToUpper(text)); match != nil {
		n, _ := strconv.Atoi(match[1]) // the pattern has checked it
		shift := map[string]int{"K": 10, "M": 20, "G": 30}[match[2]]
		if n > 0 && n<<shift>>shift == n { // no overflow
			return n << shift, nil
		}
	}
	return 0, errors.New("want a positive whole number, such as 500 or 32MB")
}
