//go:build unix

package console

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The test runs itself again as a program that waits for standard input.
func TestCtrlCDuringABlockedReadSaysHowToStop(t *testing.T) {
	if os.Getenv("CONSOLE_TEST_CHILD") != "" {
		Main(func(ctx context.Context) error {
			Notef("ready")
			_, _ = io.ReadAll(os.Stdin)
			return ctx.Err()
		})
		return
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "CONSOLE_TEST_CHILD=1")
	stdin, err := child.StdinPipe()
	fixture.Check(t, err)
	stderr, err := child.StderrPipe()
	fixture.Check(t, err)
	fixture.Check(t, child.Start())
	lines := bufio.NewScanner(stderr)
	lines.Scan() // ready
	fixture.Check(t, child.Process.Signal(os.Interrupt))
	if !lines.Scan() || !strings.Contains(lines.Text(), "a second Ctrl-C") {
		t.Errorf("got %q", lines.Text())
	}
	stdin.Close()
	_ = child.Wait() // its exit status is checked below
	corpustest.Equal(t, child.ProcessState.ExitCode(), 130)
}
