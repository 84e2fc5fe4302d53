// Package match finds a terminology's names in running text.
//
// Each name is indexed under a few keys: one for its letters, and some for the bag of its
// stems, with and without its optional words. A sentence is read by the same reader, and
// each short run of its words is looked up, so the time does not depend on the number of
// names. What that finds, the linker judges, as it would a tagger's mention.
package match
