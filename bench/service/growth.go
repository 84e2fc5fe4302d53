//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
	{"prose", "in.txt", "", note + "\n", 1e6},
	{"capitals", "in.txt", "", strings.ToUpper(note) + "\n", 1e6},
	{"one sentence", "in.txt", "", "sin cambios y tos ", 1e6},
	{"one word", "in.txt", "", "hepatoesplenomegalia", 1e6},
	{"blank space", "in.txt", "Sin tos.", " ", 1e6},
	{"one-letter lines", "in.txt", "", "A\n", 1e6},
	{"punctuation", "in.txt", "", `.,;"<&)(`, 1e6},
	{"non-ASCII", "in.txt", "", "Жалобы на кашель. 患者咳嗽。ﬁ\u00adé ", 1e6},
	{"brackets", "in.txt", "", `(a)."`, 1e6},
	{"abbreviations", "in.txt", "", "Dr. X (DM) p.ej. i.v. (ab) ", 1e6},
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
	return errors.Join(repeat(file, s.start, s.repeated, size, ""), file.Close())
}

// repeat streams an input, since a child process's peak memory starts from its parent's.
func repeat(to io.Writer, start, repeated string, times int, end string) error {
	w := bufio.NewWriter(to)
	fmt.Fprint(w, start)
	for range times {
		fmt.Fprint(w, repeated)
	}
	fmt.Fprint(w, end)
	return w.Flush()
}

// A workspace is a temporary folder with the program and a terminology.
type workspace string

func newWorkspace(ctx context.Context) (workspace, error) {
	dir, err := os.MkdirTemp("", "growth")
	if err != nil {
		return "", err
	}
	w := workspace(dir)
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", w.path("medspan"), "./cmd/medspan").CombinedOutput(); err != nil {
		return w, fmt.Errorf("%w: %s", err, output)
	}
	return w, os.WriteFile(w.path("terms.txt"), []byte("R05||Tos\nR50||Fiebre\nE14||Diabetes\n"), 0o666)
}

func (w workspace) path(name string) string { return filepath.Join(string(w), name) }

// command returns the program, set to run in the workspace. TAGGER stands for -model's.
func (w workspace) command(ctx context.Context, args string) *exec.Cmd {
	tagger, _ := filepath.Abs(*taggerName) // without a working folder, the build has failed
	fields := strings.Fields(args)
	if i := slices.Index(fields, "TAGGER"); i >= 0 {
		fields[i] = tagger
	}
	cmd := exec.CommandContext(ctx, w.path("medspan"), fields...)
	cmd.Dir = string(w)
	return cmd
}

func (w workspace) run(ctx context.Context, args string) (*os.ProcessState, error) {
	cmd := w.command(ctx, args)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return cmd.ProcessState, nil
}

func peakBytes(used *os.ProcessState) int64 { return used.SysUsage().(*syscall.Rusage).Maxrss << 10 }

func cpuSeconds(used *os.ProcessState) float64 {
	return (used.UserTime() + used.SystemTime()).Seconds()
}

func measureGrowth(ctx context.Context) error {
	w, err := newWorkspace(ctx)
	defer os.RemoveAll(string(w))
	if err != nil {
		return err
	}
	for _, s := range shapes {
		for _, size := range []int{s.small, 10 * s.small} {
			if !only.MatchString(s.name) {
				continue
			}
			if err := s.write(w.path(s.file), size); err != nil {
				return err
			}
			used, err := w.run(ctx, "annotate -model TAGGER -terms terms.txt -threads 1 -o out.jsonl "+s.file)
			if err != nil {
				return err
			}
			fmt.Printf("%-20s %9d %6.2f s of CPU %5d MB\n", s.name, size, cpuSeconds(used), peakBytes(used)>>20)
		}
	}
	return nil
}
