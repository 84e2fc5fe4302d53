package save

import (
	"io/fs"
	"os"
	"path/filepath"
)

// An Access bounds who may use a new file, beyond what the umask does. Its owner
// always may. The zero value adds no bound.
type Access struct {
	// denied has the read and write bits that the group and the others do not get.
	denied fs.FileMode
	// needsGroup says that what the group may do beyond the others is for one group alone.
	needsGroup bool
	group      int
}

// Private is for the owner alone.
var Private = Access{denied: groupBits | otherBits}

const (
	groupBits fs.FileMode = 0o060
	otherBits fs.FileMode = 0o006
)

// Within narrows the access to that of a file or a folder whose content is read.
func (a Access) Within(info fs.FileInfo) Access {
	if info.IsDir() {
		a = a.Behind(info)
	}
	return a.narrow(info.Mode().Perm(), info)
}

// Behind narrows the access to those who can pass through a folder.
func (a Access) Behind(folder fs.FileInfo) Access {
	passes := folder.Mode().Perm() & 0o011
	return a.narrow(passes<<2|passes<<1, folder)
}

func (a Access) narrow(allowed fs.FileMode, info fs.FileInfo) Access {
	a.denied |= ^allowed & (groupBits | otherBits)
	_, group, known := ownerOf(info)
	switch {
	case !known || withoutGroup(allowed)&groupBits == allowed&groupBits:
	case !a.needsGroup:
		a.needsGroup, a.group = true, group
	case a.group != group: // no one group may read both
		a.denied |= a.denied & otherBits << 3
	}
	return a
}

// withoutGroup gives the group no more than the others have.
func withoutGroup(mode fs.FileMode) fs.FileMode { return mode &^ (^mode & 0o007 << 3) }

// HidesFrom reports whether some who can read a file or a folder would be kept from a new one.
func (a Access) HidesFrom(old fs.FileInfo) bool { return old.Mode()&a.denied&0o044 != 0 }

// mode returns what is left of the mode that a new file or folder would have.
func (a Access) mode(usual fs.FileMode) fs.FileMode {
	unreadable := a.denied & 0o044
	return usual &^ (a.denied | unreadable>>2)
}

// grant opens a private draft as far as the access allows.
func (a Access) grant(draft string, usual fs.FileMode) {
	mode := a.mode(usual)
	if a.needsGroup && withoutGroup(mode) != mode && os.Chown(draft, -1, a.group) != nil {
		mode = withoutGroup(mode)
	}
	_ = os.Chmod(draft, mode) // a file system without modes has nothing to set
}

// inherit gives a private draft the mode, group and owner of what it replaces.
func inherit(draft string, old fs.FileInfo) {
	mode := old.Mode()
	owner, group, known := ownerOf(old)
	if known && os.Chown(draft, owner, group) != nil && os.Chown(draft, -1, group) != nil {
		mode = withoutGroup(mode) // the bits were meant for another group
	}
	_ = os.Chmod(draft, mode) // as in grant
}

// applyAccess gives a private draft its final access.
func (a Access) applyAccess(draft, target string) error {
	if old, err := os.Stat(target); err == nil {
		inherit(draft, old)
		return nil
	}
	info, err := os.Stat(draft)
	if err != nil {
		return err
	}
	// A new folder shows the umask, which cannot be read without changing it for all threads.
	probe := draftBeside(target)
	if err := os.Mkdir(probe, 0o777); err != nil {
		return err
	}
	defer os.Remove(probe)
	usual, err := os.Stat(probe)
	if err != nil {
		return err
	}
	if info.IsDir() {
		a.grant(draft, usual.Mode())
	} else {
		a.grant(draft, usual.Mode()&0o666)
	}
	return nil
}

// applyAccessInside is applyAccess for all that a private folder holds.
func (a Access) applyAccessInside(draft, target string) error {
	return fs.WalkDir(os.DirFS(draft), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if old, err := os.Stat(filepath.Join(target, name)); err == nil && old.IsDir() == info.IsDir() {
			inherit(filepath.Join(draft, name), old)
		} else {
			a.grant(filepath.Join(draft, name), info.Mode())
		}
		return nil
	})
}

// MkdirAll makes a folder and its missing parents.
func (a Access) MkdirAll(dir string) error {
	if _, err := os.Stat(dir); err == nil || filepath.Dir(dir) == dir {
		return err
	}
	if err := a.MkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return os.MkdirAll(dir, a.mode(0o777)) // another process may have made it meanwhile
	}
	info, err := os.Stat(dir)
	if err == nil {
		a.grant(dir, info.Mode()) // it is still empty
	}
	return err
}
