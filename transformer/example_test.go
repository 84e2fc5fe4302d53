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
