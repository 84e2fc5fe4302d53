// Package brat reads and writes the standoff format of the brat annotation
// tool: a text in name.txt, and its annotations in name.ann, one to a line.
//
//	T1	SINTOMA 8 14	disnea
//	A1	Negated T1
//	N1	Reference T1 ICD10:R06.0	Disnea
//	R1	Causa Arg1:T2 Arg2:T1
//
// A T line is a [medspan.Entity], and is checked against the text that it
// quotes. The entity's N lines are its Links. Its A and M lines are its Attrs,
// where a binary attribute has the empty value. Its note is there too, under the
// key [Note]. Every other line is a [medspan.Record] in the document's Extra,
// so that reading and writing a file loses no annotation.
//
// Attributes such as Negated also give the entity its Assertion: see
// [medspan.AssertionOf]. The N lines of a mention that joins several concepts have
// the types Part1, Part2 and so on.
//
// [ReadDir] also takes the standoff files of the BioNLP Shared Tasks, name.a1,
// name.a2 and name.rel, as parts of one name.ann.
//
// A line cannot hold a line break, so brat cuts a mention into fragments at
// each one. [Write] does the same, and [Read] joins such fragments again.
package brat
