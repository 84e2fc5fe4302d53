// Package el links mentions to the codes of a terminology.
//
// A terminology is a list of [medspan.Term], which [ReadTerms] reads from a
// file. [New] embeds its names with an encoder, and the [Linker] gives each
// mention the concepts whose names are nearest by cosine:
//
//	terms, err := el.ReadTerms(file, nil)
//	if err != nil {
//		return err
//	}
//	linker, err := el.New(ctx, encoder, terms, nil)
//	if err != nil {
//		return err
//	}
//	defer linker.Close()
//	err = medspan.Pipeline{tagger, linker}.Annotate(ctx, doc)
//
// Use an encoder that was trained to put synonyms close together, such as a
// SapBERT or a sentence-transformers model.
package el
