package cli

import "io"

// ReadFiles gives read each file in turn, decoded as -encoding says, and the
// function to call for a bad record under -lenient.
func (in *Input) ReadFiles(paths []string, read func(r io.Reader, skip func(error)) error) error {
	for _, path := range paths {
		file, err := in.open(path)
		if err != nil {
			return err
		}
		err = read(file, in.skip())
		if file.Close(); err != nil {
			return advise(err)
		}
	}
	return nil
}
