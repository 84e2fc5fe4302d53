// Package ner finds named entities with an encoder and a token-classification
// head, and trains such taggers.
//
// [Train] fine-tunes a copy of an encoder on annotated documents:
//
//	train, dev := corpus.Split(0.8, 1)
//	tagger, err := ner.Train(ctx, encoder, train, dev, nil)
//	if err != nil {
//		return err
//	}
//	defer tagger.Close()
//	err = tagger.Save("models/symptoms")
//
// [Load] opens a saved tagger, or a token-classification checkpoint from the
// Hugging Face Hub. A [Tagger] is a [medspan.Annotator]:
//
//	doc := &medspan.Document{Text: "Refiere disnea y dolor torácico."}
//	err = tagger.Annotate(ctx, doc)
//
// A tagger gives each word one IOB2 tag, from the word's first token. A word is
// a run of letters, marks and digits, or one other visible character. So
// mentions never overlap or cut a word, and [Report] counts the training
// mentions that do.
package ner
