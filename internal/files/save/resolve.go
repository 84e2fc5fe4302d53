package save

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Resolve returns where a path leads, with no link left in it, even if nothing
// is there yet. A save replaces a link's target, and the link stays.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = absolute(here, path)
	}
	const maxLinks = 40
	var missing []string
	for links := 0; links < maxLinks; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = filepath.Join(resolved, filepath.Join(missing...))
			if !slices.Contains(missing, "..") {
				return path, nil
			}
			missing = nil // the path may have led back to a link
			links++
			continue
		}
		dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
		if target, err := os.Readlink(dir + name); err == nil {
			path = absolute(dir, target)
			links++
		} else if name != "" {
			path, missing = dir, append([]string{name}, missing...)
		} else {
			return "", err
		}
	}
	return "", fmt.Errorf("%s: too many links", path)
}

// absolute does not clean the path, since ".." after a link leaves the link's target.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) || filepath.VolumeName(path) != "" || path != "" && os.IsPathSeparator(path[0]) {
		path, _ = filepath.Abs(path) // on Windows, it may still lack a drive
		return path
	}
	return dir + string(filepath.Separator) + path
}

var descriptorPath = regexp.MustCompile(`^/dev/(stdout|stderr|fd/\d+)$|^/proc/self/fd/\d+$`)

// IsStream reports whether a path must be written to and not replaced: a device, a
// pipe, or a name such as /dev/stdout, behind which a shell may be appending to a file.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || descriptorPath.MatchString(filepath.Clean(path)))
}
