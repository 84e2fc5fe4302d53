// Package assertion says whether a mention holds. It sets the five independent flags of
// a [medspan.Assertion]: negated, uncertain, hypothetical, historical and family.
//
// [Rules] needs no model and no download. It finds cues such as "no", "possible" or
// "mother", follows their scopes through sentences and lists, and reads the note's
// sections. It knows Spanish, English, French, Italian and Portuguese, and its lists
// are plain files that [Config] extends. docs/assertion.md is the manual.
//
// A [Classifier] learns the flags, or any other attribute, from a labelled corpus.
package assertion
