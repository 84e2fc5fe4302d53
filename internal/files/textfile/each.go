package textfile

import "io"

// EachLine calls parse for each line that is not blank, and adds the file and line to its errors.
func EachLine(r io.Reader, skip func(error), parse func(line string) error) error {
	for line, err := range Lines(r) {
		if err == nil && !line.Blank() {
			if err = parse(line.Text); err != nil {
				err = line.Reject(err, skip)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
