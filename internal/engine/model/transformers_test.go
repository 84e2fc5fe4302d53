package model

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The tiny checkpoints have neither the widths nor the 512 tokens of real ones.
func TestPublishedShapesMatchPyTorch(t *testing.T) {
	fixture.Data(t)
	type config = map[string]any
	relative := config{"relative_attention": true, "pos_att_type": "p2c|c2p", "position_biased_input": false}
	buckets := config{"model_type": "deberta-v2", "position_buckets": 256, "share_att_key": true, "norm_rel_ebd": "layer_norm"}
	shaped := func(hidden int, parts ...config) config {
		c := config{"vocab_size": 100, "num_hidden_layers": 2, "hidden_size": hidden, "intermediate_size": 4 * hidden, "num_attention_heads": hidden / 64}
		for _, part := range parts {
			maps.Copy(c, part)
		}
		return c
	}
	dir, configs := t.TempDir(), map[string]config{
		"xlm-roberta-large": shaped(1024, config{"model_type": "xlm-roberta", "max_position_embeddings": 514, "type_vocab_size": 1}),
		"deberta-base":      shaped(768, relative, config{"model_type": "deberta"}),
		"deberta-v2-xlarge": shaped(1536, relative, buckets, config{"conv_kernel_size": 3, "conv_act": "gelu"}),
		"deberta-v3-large":  shaped(1024, relative, buckets),
	}
	var probes map[string][]fixture.Probe
	fixture.Python(t, map[string]any{"Folder": dir, "Configs": configs}, &probes, "testdata/published_shapes.py")
	anyTokenizer, err := os.ReadFile(fixture.Dir("camembert/tokenizer.json"))
	fixture.Check(t, err)
	for name := range configs {
		t.Run(name, func(t *testing.T) {
			fixture.Check(t, os.WriteFile(filepath.Join(dir, name, "tokenizer.json"), anyTokenizer, 0o666))
			compare(t, load(t, filepath.Join(dir, name), head.Hidden{}), probes[name], hidden, 1e-5)
		})
	}
}

func TestSavedModelsMatchInPyTorch(t *testing.T) {
	fixture.Data(t)
	question, want := map[string][]int32{}, map[string][]float32{}
	save := func(name string, h head.Head, ids []int32, output []float32) {
		dir := filepath.Join(t.TempDir(), name)
		fixture.Check(t, load(t, fixture.Dir(name), h).Save(dir, nil))
		question[dir], want[dir] = ids, output
	}
	for _, name := range fixture.Checkpoints {
		p := fixture.Probes(t, name)[0]
		save(name, head.Pooler{}, p.IDs, p.Hidden)
		if p.Logits != nil {
			save(name, nil, p.IDs, p.Logits)
		}
	}
	for layout := range layouts {
		p := fixture.Probes(t, "layouts")[0]
		save("layouts/"+layout, head.Pooler{}, p.IDs, p.Hidden)
	}
	var got map[string][]float32
	fixture.Python(t, question, &got, "testdata/saved.py")
	for dir := range want {
		if e := fixture.RelativeError(got[dir], want[dir]); e > 1e-5 {
			t.Errorf("%s is off by %.1e", dir, e)
		}
	}
}
