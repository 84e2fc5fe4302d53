package model

// A family lists how the checkpoints of one model_type differ from the others.
type family struct {
	// class starts the names of transformers' classes, as in BertModel.
	class string
	// prefix starts the encoder's weight names in a checkpoint with a head.
	prefix string
	// positionsFollowPadding says that the first position is pad_token_id + 1.
	positionsFollowPadding bool
}

var families = map[string]family{
	"bert":        {class: "Bert", prefix: "bert."},
	"roberta":     {class: "Roberta", prefix: "roberta.", positionsFollowPadding: true},
	"xlm-roberta": {class: "XLMRoberta", prefix: "roberta.", positionsFollowPadding: true},
	"camembert":   {class: "Camembert", prefix: "roberta.", positionsFollowPadding: true},
}

// stacked names the tensors that we keep as one parameter, one below the other,
// so that one product does the work of three.
const stacked = "query+key+value"

// oldNames gives the spellings of checkpoints converted from TensorFlow.
var oldNames = map[string]string{"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}
