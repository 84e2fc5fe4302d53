package tuning

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/versions"
	"github.com/medspan/medspan/transformer"
)

const logVersion = 1

// A log is the file of a search's finished trials. With no path it is only in memory.
type log struct {
	path     string
	Version  int
	Identity string
	Trials   []transformer.Trial
}

func (s Search) logPath() string {
	if s.Log == "" && s.Base.Checkpoint != "" {
		return s.Base.Checkpoint + ".trials"
	}
	return s.Log
}

// LoggedIdentity returns the identity in the search's log, or "" if there is none to read.
func (s Search) LoggedIdentity() string {
	var l log
	text, _ := os.ReadFile(s.logPath())
	_ = json.Unmarshal(text, &l) // Run reports a bad log
	return l.Identity
}

func openLog(path, identity string) (*log, error) {
	l := &log{path: path}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		l.Version, l.Identity = logVersion, identity
		return l, l.save() // fails now, and not after the first trial
	}
	switch {
	case err != nil:
		return nil, err
	case json.Unmarshal(text, l) != nil || l.Version == 0 || l.Identity == "":
		return nil, fmt.Errorf("%s is not the log of a search: name another file", path)
	}
	if err := versions.Check(l.Version, logVersion); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if l.Identity != identity {
		return nil, fmt.Errorf("%s is the log of a search with another encoder, recipe or data: remove it, or name another file", path)
	}
	return l, nil
}

func (l *log) add(trial transformer.Trial) error {
	l.Trials = append(l.Trials, trial)
	return l.save()
}

func (l *log) save() error {
	if l.path == "" {
		return nil
	}
	text, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return save.Private.Bytes(l.path, append(text, '\n'))
}

// find returns the trial with some settings. They are compared as
// JSON, which leaves out the fields that do not change a result.
func find(trials []transformer.Trial, settings transformer.Training) (transformer.Trial, bool) {
	want, _ := json.Marshal(settings) // they are valid, so finite
	for _, trial := range trials {
		if got, _ := json.Marshal(trial.Training); bytes.Equal(got, want) {
			trial.Training = settings
			return trial, true
		}
	}
	return transformer.Trial{}, false
}
