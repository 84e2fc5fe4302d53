package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/hf/hub"
)

// A checkpoint declares its pooling in the files of sentence-transformers.
const (
	modulesFile   = "modules.json"
	poolingFolder = "1_Pooling"
	modulePrefix  = "sentence_transformers.models."
	poolingPrefix = "pooling_mode"
	firstTokenKey = poolingPrefix + "_cls_token"
	meanKey       = poolingPrefix + "_mean_tokens"
)

type module struct {
	Index int    `json:"idx"`
	Name  string `json:"name"`
	Path  string `json:"path"`
	Type  string `json:"type"`
}

// Pooler returns the pooling that the checkpoint declares, or else the first token's.
func (c *Checkpoint) Pooler(ctx context.Context) (pooler Pooler) {
	var modules []module
	err := c.Decode(ctx, modulesFile, func(text []byte) error { return json.Unmarshal(text, &modules) })
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, hub.ErrUnreachable) {
		return pooler
	}
	for _, m := range modules {
		switch kind := strings.TrimPrefix(path.Ext(m.Type), "."); {
		case err != nil, kind == "Transformer", kind == "Normalize":
		case kind == "Pooling":
			err = c.Decode(ctx, path.Join(m.Path, configFile), pooler.parse)
		default:
			err = fmt.Errorf("%s: %w: a %s module follows the encoder", modulesFile, errors.ErrUnsupported, kind)
		}
	}
	if err != nil {
		pooler.Err = fmt.Errorf("choose CLS or mean pooling, since the checkpoint's own cannot be followed: %w", err)
	}
	return pooler
}

// parse reads either form of the file: one flag for each mode, or the mode's name.
func (p *Pooler) parse(text []byte) error {
	var keys map[string]any
	if err := json.Unmarshal(text, &keys); err != nil {
		return err
	}
	var modes []string
	for key, value := range keys {
		if key == poolingPrefix {
			modes = append(modes, fmt.Sprint(value))
		} else if strings.HasPrefix(key, poolingPrefix) && value == true {
			modes = append(modes, key)
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, " and "); mode {
	case firstTokenKey, "cls":
	case meanKey, "mean":
		p.Mean = true
	default:
		return fmt.Errorf("%w: the pooling is %q", errors.ErrUnsupported, mode)
	}
	return nil
}

// files returns the files that declare the pooling.
func (p Pooler) files(c Config) map[string]any {
	return map[string]any{
		modulesFile: []module{
			{0, "0", "", modulePrefix + "Transformer"},
			{1, "1", poolingFolder, modulePrefix + "Pooling"},
		},
		path.Join(poolingFolder, configFile): map[string]any{"word_embedding_dimension": c.Hidden, firstTokenKey: !p.Mean, meanKey: p.Mean},
	}
}
