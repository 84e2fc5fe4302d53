// Package medspan finds biomedical entities in text and links them to the codes
// of a terminology. This package holds the types that the others speak in.
//
// # A tour
//
// A [Document] is a text and its entities, and a [Corpus] is a list of them.
// Text flows one way: from a format into documents, through annotators, and out
// to a format or a score.
//
//   - Packages brat, conll and pubtator read and write corpora. JSONL
//     ([ReadJSONL], [WriteJSONL]) holds all that a document can, and [WriteHTML]
//     shows it.
//   - Package transformer loads a Hugging Face encoder.
//   - Package ner fine-tunes an encoder into a tagger, which finds entities.
//   - Package el links entities to a terminology.
//   - Package eval scores the result.
//
// A tagger and a linker are each an [Annotator], and a [Pipeline] chains them:
//
//	doc := &medspan.Document{ID: "note-1", Text: "Refiere disnea y dolor torácico."}
//	if err := (medspan.Pipeline{tagger, linker}).Annotate(ctx, doc); err != nil {
//		return err
//	}
//	for _, e := range doc.Entities {
//		fmt.Println(doc.Text[e.Start:e.End], e.Label, e.Code())
//	}
//
// # Conventions
//
// A document's text is never altered or normalised. Offsets count bytes in
// memory, so that they slice a Go string, and code points in every file, as
// other tools expect.
//
// A nil config means the defaults. Anything slow takes a context. The library
// never prints, and an error quotes at most the mention at fault, since
// clinical text is private. Close what you loaded.
package medspan
