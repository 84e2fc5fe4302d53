// Package meaning compares a mention with a name by what their words say, in
// Spanish, English, French, Italian and Portuguese.
//
// A [Reader] turns a text into a [Phrase]: its words without the connectives, each
// with a stem that its inflections and synonyms share, and with how much it counts.
// [Vocabulary.Compare] then says what each side has that the other lacks, and whether they
// contradict each other:
//
//	r := meaning.Builtin().Reader("es")
//	c := r.Compare(r.Read("cáncer renal"), r.Read("Tumor maligno del riñón, no especificado"))
//	// c.Same() is true
//
// The words are data: meaning.txt and synonyms.txt in package language.
package meaning
