package cli

import (
	"context"
	"os"

	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/embed"
)

// ReadVectors reads word vectors from a file that has been declared, or from standard input.
func ReadVectors(ctx context.Context, path string, cfg *embed.ReadConfig) (*embed.Vectors, error) {
	if path == corpusio.Standard {
		return embed.Read(ctx, os.Stdin, cfg)
	}
	return embed.Load(ctx, path, cfg)
}
