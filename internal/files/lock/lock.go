// Package lock tells processes that a file is in use. A lock ends when its file
// is closed, or its process is killed.
//
// It locks the caller's own open file, where libraries open a path again. On
// Windows, a lock through a second handle would keep the first from reading and writing.
package lock

import (
	"errors"
	"os"
)

// ErrHeld says that another process holds the lock.
var ErrHeld = errors.New("another process is using it")

// Try takes the lock on a file without waiting. An error other than [ErrHeld]
// means that the file system has no locks.
func Try(file *os.File) error { return try(file) }
