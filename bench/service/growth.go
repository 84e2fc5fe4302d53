//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const note = `Sin cambios. Refiere tos y dolor torácico. Tiene diabetes (DM) y fiebre.`

// A shape is a file of any size: a start, and something repeated.
type shape struct {
	name, file, start, repeated string
	// small is the first size, in bytes for a text and in lines for JSONL. The second is ten times that.
	small int
}

var shapes = []shape{
	{"a document", "in.txt", "", note + "\n", 1e6},
	{"a document without a sentence break", "in.txt", "", "sin cambios y tos ", 1e6},
	{"a word", "in.txt", "", "hepatoesplenomegalia", 1e6},
	{"blank space after a full stop", "in.txt", "Sin tos.", " ", 1e6},
	{"brackets and stops", "in.txt", "", `(a)."`, 1e6},
	{"documents", "in.jsonl", "", `{"id":"1","text":"` + note + `"}` + "\n", 10_000},
}

func (s shape) write(path string, size int) error {
	if s.file == "in.txt" {
		size /= len(s.repeated)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// The input is streamed, since a child process's peak memory starts from its parent's.
	w := bufio.NewWriter(file)
	fmt.Fprint(w, s.start)
	for range size {
		fmt.Fprint(w, s.repeated)
	}
	return errors.Join(w.Flush(), file.Close())
}

func measureGrowth(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "growth")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program, terms := filepath.Join(dir, "medspan"), filepath.Join(dir, "terms.txt")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, "./cmd/medspan").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	if err := os.WriteFile(terms, []byte("R05||Tos\nR50||Fiebre\nE14||Diabetes\n"), 0o666); err != nil {
		return err
	}
	for _, s := range shapes {
		for _, size := range []int{s.small, 10 * s.small} {
			input := filepath.Join(dir, s.file)
			if err := s.write(input, size); err != nil {
				return err
			}
			annotate := exec.CommandContext(ctx, program, "annotate", "-model", *taggerName, "-terms", terms, "-threads", "1", "-o", filepath.Join(dir, "out.jsonl"), input)
			if output, err := annotate.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, output)
			}
			used := annotate.ProcessState
			fmt.Printf("%-36s %9d %6.2f s of CPU %5d MB\n", s.name, size, (used.UserTime() + used.SystemTime()).Seconds(), used.SysUsage().(*syscall.Rusage).Maxrss>>10)
		}
	}
	return nil
}
