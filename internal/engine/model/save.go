package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/hf/weights"
)

// SettingsFile holds what a Hugging Face checkpoint has no place for. It also
// marks a folder as one that we saved.
const SettingsFile = "medspan.json"

// replaceable is all that a save writes, and so all that the next one may remove.
var replaceable = append([]string{configFile, weightsFile, SettingsFile, modulesFile, poolingFolder}, tokenizer.FileNames...)

// CheckFolder returns an error if saving to dir would fail, or would remove more than a model.
func CheckFolder(dir string) error { return save.CheckDir(dir, "model", SettingsFile, replaceable) }

// Save writes a Hugging Face checkpoint, all or nothing, with settings as its
// [SettingsFile].
func (m *Model) Save(dir string, settings any) error {
	release, err := m.Hold()
	if err != nil {
		return err
	}
	defer release()
	if err := cmp.Or(m.checkExact("saved"), CheckFolder(dir)); err != nil {
		return err
	}
	if err := m.FetchAllWords(); err != nil {
		return err
	}
	files, err := m.textFiles(settings)
	if err != nil {
		return err
	}
	return save.Dir(dir, func(dir string) error {
		for name, content := range files {
			if err := save.Bytes(filepath.Join(dir, name), content); err != nil {
				return err
			}
		}
		return save.File(filepath.Join(dir, weightsFile), m.writeParams)
	})
}

func (m *Model) textFiles(settings any) (map[string][]byte, error) {
	config := map[string]any{}
	for key, value := range m.config.source {
		config[key] = value
	}
	// These describe the source's head, or name a path on its author's machine.
	for _, key := range []string{"id2label", "label2id", "num_labels", "_num_labels", "_name_or_path"} {
		delete(config, key)
	}
	documents := map[string]any{configFile: config, SettingsFile: settings}
	switch head := m.head.(type) {
	case Pooler:
		if head.Err != nil {
			return nil, head.Err
		}
		config["architectures"] = []string{m.config.family.class + "Model"}
		maps.Copy(documents, head.files(m.config))
	case *Classifier:
		labels, ids := map[int]string{}, map[string]int{}
		for id, tag := range head.Tags {
			labels[id], ids[tag] = tag, id
		}
		config["architectures"], config["id2label"], config["label2id"] = []string{m.config.family.class + classifierClass}, labels, ids
	}

	files := m.tokenizer.Files()
	for name, document := range documents {
		text, err := json.MarshalIndent(document, "", "  ")
		if err != nil {
			return nil, err
		}
		files[name] = append(text, '\n')
	}
	return files, nil
}

func (m *Model) writeParams(w io.Writer) error {
	prefix := ""
	if len(m.head.Params()) > 0 {
		prefix = m.config.family.prefix
	}
	var tensors []weights.Tensor
	add := func(params []*nn.Param, prefix string) error {
		for _, p := range params {
			values, err := p.Read(m.device, p.Value)
			if err != nil {
				return err
			}
			names, shape := tensorsOf(p, prefix)
			for i, part := range slices.Collect(slices.Chunk(values, len(values)/len(names))) {
				tensors = append(tensors, weights.Tensor{Name: names[i], Shape: shape, Values: part})
			}
		}
		return nil
	}
	if err := errors.Join(add(m.encoder.params(), prefix), add(m.head.Params(), "")); err != nil {
		return err
	}
	return weights.Write(w, tensors)
}
