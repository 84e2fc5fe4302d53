package model

// A family lists how the checkpoints of one model_type differ from the others.
type family struct {
	// class starts the names of transformers' classes, as in BertModel.
	class string
	// prefix starts the encoder's weight names in a checkpoint with a head.
	prefix string
	names  names
	// keys gives the family's own key in config.json for one of ours, or "" where
	// it has none.
	keys map[string]string

	// positionsFollowPadding says that the first position is pad_token_id + 1.
	positionsFollowPadding bool
	// keepsAttention says that no dropout follows the merging of the heads.
	keepsAttention bool
	// relative says that attention weighs the distance between tokens.
	relative bool
}

var families = map[string]family{
	"bert":        {class: "Bert", prefix: "bert.", names: bertNames},
	"roberta":     {class: "Roberta", prefix: "roberta.", names: bertNames, positionsFollowPadding: true},
	"xlm-roberta": {class: "XLMRoberta", prefix: "roberta.", names: bertNames, positionsFollowPadding: true},
	"camembert":   {class: "Camembert", prefix: "roberta.", names: bertNames, positionsFollowPadding: true},
	"distilbert": {class: "DistilBert", prefix: "distilbert.", names: distilNames, keepsAttention: true, keys: map[string]string{
		"hidden_size": "dim", "intermediate_size": "hidden_dim", "num_hidden_layers": "n_layers", "num_attention_heads": "n_heads",
		"hidden_act": "activation", "type_vocab_size": "", "layer_norm_eps": "",
	}},
	"deberta": {class: "Deberta", prefix: "deberta.", names: debertaNames, relative: true, keys: map[string]string{
		"position_buckets": "", "share_att_key": "", "norm_rel_ebd": "", "conv_kernel_size": "",
	}},
	// DeBERTa-v3 differs from v2 only in how it was trained.
	"deberta-v2": {class: "DebertaV2", prefix: "deberta.", names: debertaV2Names, relative: true},
}

// key returns the family's name for one of our keys in config.json.
func (f family) key(ours string) string {
	if theirs, differs := f.keys[ours]; differs {
		return theirs
	}
	return ours
}

// needsTypes reports whether every model of the family embeds token types.
func (f family) needsTypes() bool { return !f.relative && f.key("type_vocab_size") != "" }

// names are those of a layer's parts in a checkpoint. Tensors joined by + are
// one parameter here, one below the other, so that one product does the work of three.
type names struct {
	// layer comes before the layer's number, and self before the attention's projections.
	layer, self                   string
	qkv, merge, attentionNorm     string
	up, down, outputNorm          string
	distanceQueries, distanceKeys string
	// queryBias and valueBias are set where qkv is one tensor that goes head by
	// head, and no key has a bias.
	queryBias, valueBias string
}

var (
	bertNames = names{
		layer: "encoder.layer.", self: "attention.self.",
		qkv: "query+key+value", merge: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
		up: "intermediate.dense", down: "output.dense", outputNorm: "output.LayerNorm",
	}
	distilNames = names{
		layer: "transformer.layer.", self: "attention.",
		qkv: "q_lin+k_lin+v_lin", merge: "attention.out_lin", attentionNorm: "sa_layer_norm",
		up: "ffn.lin1", down: "ffn.lin2", outputNorm: "output_layer_norm",
	}
	debertaNames   = bertNames.projecting("in_proj", "pos_q_proj", "pos_proj").biased("q_bias", "v_bias")
	debertaV2Names = bertNames.projecting("query_proj+key_proj+value_proj", "pos_query_proj", "pos_key_proj")
)

func (n names) projecting(qkv, distanceQueries, distanceKeys string) names {
	n.qkv, n.distanceQueries, n.distanceKeys = qkv, distanceQueries, distanceKeys
	return n
}

func (n names) biased(queryBias, valueBias string) names {
	n.queryBias, n.valueBias = queryBias, valueBias
	return n
}

// convolutionName is that of the one layer whose weight has three dimensions.
const convolutionName = "encoder.conv.conv"

// oldNames gives the spellings of checkpoints converted from TensorFlow.
var oldNames = map[string]string{"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}
