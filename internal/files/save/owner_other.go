//go:build !unix

package save

import "io/fs"

func ownerOf(fs.FileInfo) (owner, group int, known bool) { return 0, 0, false }
