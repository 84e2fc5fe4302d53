package main

import (
	"context"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
)

const serveHelp = "Examples:\n"

func runServe(context.Context, *cli.Command) error { return nil }
