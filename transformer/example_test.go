package transformer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/medspan/medspan/transformer"
)

// tinyEncoder has random weights. Name your own folder, or a Hugging Face id.
const tinyEncoder = "../internal/testkit/fixture/testdata/roberta"

func ExampleEncoder_Embed() {
	ctx := context.Background()
	encoder, err := transformer.Load(ctx, tinyEncoder, nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()

	vectors, err := encoder.Embed(ctx, "dolor torácico", "dolor de pecho")
	if err != nil {
		log.Panic(err)
	}
	var cosine float32
	for i := range encoder.Dimension() {
		cosine += vectors[0][i] * vectors[1][i]
	}
	fmt.Printf("%d dimensions, cosine %.2f\n", encoder.Dimension(), cosine)
	// Output: 24 dimensions, cosine 0.97
}

func ExampleEncoder_Tokenize() {
	encoder, err := transformer.Load(context.Background(), tinyEncoder, nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()

	const text = "y tos"
	for _, token := range encoder.Tokenize(text) {
		fmt.Printf("%d %q\n", token.ID, text[token.Start:token.End])
	}
	// Output:
	// 288 "y"
	// 274 "to"
	// 87 "s"
}

// A head of your own can be any function of the tokens' vectors. This one is a
// linear layer with made-up weights.
func ExampleEncoder_HiddenStates() {
	ctx := context.Background()
	encoder, err := transformer.Load(ctx, tinyEncoder, nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()

	const text = "y tos"
	states, err := encoder.HiddenStates(ctx, text)
	if err != nil {
		log.Panic(err)
	}
	weights := make([]float32, encoder.Dimension())
	weights[0], weights[1] = 1, -0.5
	for _, token := range states[0] {
		var score float32
		for i, value := range token.Vector {
			score += weights[i] * value
		}
		fmt.Printf("bytes %d to %d, %q: %.1f\n", token.Start, token.End, text[token.Start:token.End], score)
	}
	// Output:
	// bytes 0 to 1, "y": -1.2
	// bytes 2 to 4, "to": -1.5
	// bytes 4 to 5, "s": -0.7
}
