package main

import (
	"fmt"
	"strings"
	"testing"
)

// Package server tests the service itself.
func TestServeFlags(t *testing.T) {
	for args, want := range map[string]string{"": "name a tagger", "-timeout 0s": "must be positive", "notes": "the notes come in requests"} {
		if _, _, err := runMedspan(t, "serve "+args); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want an error with %q", args, err, want)
		}
	}
	if help, _, _ := runMedspan(t, "serve -h"); !strings.Contains(help, `listen on (default "127.0.0.1:`) {
		t.Errorf("it does not listen on loopback by default:\n%s", help)
	}
}
