package model

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// layouts gives a file of weights for each way in which make_families.py saves one model.
var layouts = map[string]string{
	"f16": weightsFile, "bf16": weightsFile, "shards": "model-00002-of-00002.safetensors",
	"zip": pickleFile, "legacy": pickleFile, "zip-shards": "pytorch_model-00002-of-00002.bin",
}

func TestEveryLayoutMatchesPyTorch(t *testing.T) {
	for layout := range layouts {
		t.Run(layout, func(t *testing.T) {
			m, probes := load(t, fixture.Dir("layouts/"+layout), head.Hidden{}), fixture.Probes(t, "layouts")
			compare(t, m, probes, hidden, 1e-5)
			compareGradients(t, m, recordedSketches(t, "layouts"), 1e-4)
		})
	}
}

func TestASaveDeclaresFloat32(t *testing.T) {
	dir := t.TempDir()
	source := edited(t, "layouts/f16", map[string]any{"torch_dtype": "float16"})
	fixture.Check(t, load(t, source, head.Pooler{}).Save(dir, nil))
	var config map[string]any
	fixture.ReadJSON(t, filepath.Join(dir, configFile), &config)
	if config["dtype"] != "float32" || config["torch_dtype"] != "float32" {
		t.Errorf("the config is %v", config)
	}
}

func TestSafetensorsComeBeforePickles(t *testing.T) {
	dir := fixture.Copy(t, "layouts/shards")
	fixture.Check(t, os.WriteFile(filepath.Join(dir, pickleFile), []byte("never opened"), 0o666))
	compare(t, load(t, dir, head.Hidden{}), fixture.Probes(t, "layouts"), hidden, 1e-5)
}

func TestBadWeightsSayWhatToDo(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 435778770\n"
	for layout, file := range layouts {
		dir := fixture.Copy(t, "layouts/"+layout)
		path := filepath.Join(dir, file)
		whole, err := os.ReadFile(path)
		fixture.Check(t, err)
		for content, want := range map[string]string{
			pointer:                      " is a Git LFS pointer, not the weights: run `git lfs pull`",
			string(whole[:len(whole)/2]): " is cut short",
			string(make([]byte, 2048)):   " is cut short, damaged",
			"<html>Sign in</html>":       " is cut short, damaged or not a file of weights",
			"":                           " is empty: download it again",
		} {
			fixture.Check(t, os.WriteFile(path, []byte(content), 0o666))
			_, err = tryLoad(t, dir, head.Hidden{})
			expectError(t, err, file+want)
		}
		fixture.Check(t, os.Remove(path))
		_, err = tryLoad(t, dir, head.Hidden{})
		expectError(t, err, file)
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v does not wrap fs.ErrNotExist", err)
		}
	}
}

func TestBadIndexesNameTheCause(t *testing.T) {
	for want, shards := range map[string]map[string]string{
		"model.safetensors.index.json has no weight_map": nil,
		"not the name of a file inside the model":        {"a": "../f16/model.safetensors"},
		"is missing: the file is incomplete":             {"a": "model-00001-of-00002.safetensors"},
	} {
		dir := fixture.Copy(t, "layouts/shards")
		fixture.EditJSON(t, filepath.Join(dir, weightsFile+indexSuffix), map[string]any{"weight_map": shards})
		_, err := tryLoad(t, dir, head.Hidden{})
		expectError(t, err, want)
	}
}
