package model

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestBadConfigsNameTheCause(t *testing.T) {
	for want, changes := range map[string]map[string]any{
		`model_type is "gpt2", and not one of bert, camembert`: {"model_type": "gpt2"},
		`hidden_act is "relu"`:                                 {"hidden_act": "relu"},
		`position_embedding_type is "relative_key"`:            {"position_embedding_type": "relative_key"},
		"is_decoder":                                                            {"is_decoder": true},
		"hidden_size is 0 or missing":                                           {"hidden_size": nil},
		"num_hidden_layers is 1000000000":                                       {"num_hidden_layers": 1_000_000_000},
		"does not divide into 5 attention heads":                                {"num_attention_heads": 5},
		"config.json: json: cannot unmarshal string":                            {"hidden_size": "large"},
		"but vocab_size in config.json is 10":                                   {"vocab_size": 10},
		"leaves no room for text":                                               {"max_position_embeddings": 2},
		"dense.weight has shape [40 24], but config.json asks for [48 24]":      {"intermediate_size": 48},
		"tensor bert.encoder.layer.2.attention.self.query.weight is missing":    {"num_hidden_layers": 3},
		"more layers than the 1 of num_hidden_layers":                           {"num_hidden_layers": 1},
		"classifier.weight has shape [5 24], but config.json asks for [1 24]":   {"id2label": map[int]string{0: "O"}},
		"id2label has no label for 1":                                           {"id2label": map[int]string{0: "O", 7: "B-X"}},
		"the checkpoint has no token-classification head: train a tagger from ": {"architectures": []string{"BertForSequenceClassification"}},
	} {
		dir := fixture.Copy(t, "bert")
		fixture.EditJSON(t, filepath.Join(dir, configFile), changes)
		_, err := tryLoad(t, dir, nil)
		expectError(t, err, want)
	}
}

func TestMissingAndCutFilesAreNamed(t *testing.T) {
	for _, file := range []string{configFile, weightsFile, "tokenizer.json"} {
		dir := fixture.Copy(t, "bert")
		path := filepath.Join(dir, file)
		info, err := os.Stat(path)
		fixture.Check(t, err)
		for _, size := range []int64{info.Size() / 2, 3, 0} {
			fixture.Check(t, os.Truncate(path, size))
			_, err = tryLoad(t, dir, nil)
			expectError(t, err, file)
		}
		fixture.Check(t, os.Remove(path))
		_, err = tryLoad(t, dir, nil)
		expectError(t, err, file)
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v does not wrap fs.ErrNotExist", err)
		}
	}
}

func TestConfigSavedByNotepad(t *testing.T) {
	dir := fixture.Copy(t, "bert")
	path := filepath.Join(dir, configFile)
	text, err := os.ReadFile(path)
	fixture.Check(t, err)
	fixture.Check(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o666))
	compare(t, load(t, dir, nil), fixture.Probes(t, "bert"), logits, 1e-5)
}

func TestAConfigWithNoTypeIsBERTs(t *testing.T) {
	dir := fixture.Copy(t, "bert")
	fixture.EditJSON(t, filepath.Join(dir, configFile), map[string]any{"model_type": nil, "architectures": nil})
	compare(t, load(t, dir, head.Hidden{}), fixture.Probes(t, "bert"), hidden, 1e-5)
}
