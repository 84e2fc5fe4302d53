package tokenizer

import (
	"cmp"
	"slices"
)

// XLM-R and CamemBERT were trained with fairseq, whose dictionary starts with
// special tokens of its own and ends with the mask. So their ids are those of
// the SentencePiece model plus one and plus four.
var camembertFirstPieces = []tokenName{"<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"}

// fairseqSpecials counts <unk>, <s> and </s>, with which both models' files begin.
const fairseqSpecials = 3

func xlmrSpec(source files, c *config) (*spec, error) {
	m, err := readSPM(source, fairseqFile)
	if err != nil {
		return nil, err
	}
	m.pieces = slices.Concat(controls(c.Cls, c.Pad, c.Sep, c.Unknown), m.pieces[fairseqSpecials:], controls(c.Mask))
	m.pieces[3].kind = spmUnknown
	return m.toSpec(c, []*normalizerSpec{m.precompiled()}, "WhitespaceSplit"), nil
}

func camembertSpec(source files, c *config) (*spec, error) {
	m, err := readSPM(source, fairseqFile)
	if err != nil {
		return nil, err
	}
	m.pieces = slices.Concat(controls(camembertFirstPieces...), m.pieces[1:], controls(c.Mask))
	m.pieces[3].kind = spmUnknown
	m.pieces[4].score = -100 // as in transformers; the lowest score sets that of an unknown character
	return m.toSpec(c, []*normalizerSpec{m.precompiled()}, "WhitespaceSplit"), nil
}

func debertaV2Spec(source files, c *config) (*spec, error) {
	m, err := readSPM(source, debertaFile)
	if err != nil {
		return nil, err
	}
	trim := &normalizerSpec{Type: "Strip", Right: true}
	steps := []*normalizerSpec{m.precompiled(), trim, replacing(` {2,}`, " ")}
	if len(m.charsmap) == 0 {
		steps = []*normalizerSpec{replacing(`\s{2,}|[\n\r\t]`, " "), {Type: "NFC"}, trim}
	}
	if valueOr(c.Lowercase, false) {
		steps = slices.Insert(steps, 0, &normalizerSpec{Type: "Lowercase"})
	}
	var preTokenizers []string
	if c.SplitByPunct {
		preTokenizers = append(preTokenizers, "Punctuation")
	}
	s := m.toSpec(c, steps, preTokenizers...)
	if metaspace := s.PreTokenizer.Steps[len(preTokenizers)]; metaspace.PrependScheme == "never" {
		metaspace.PrependScheme = "first" // this class always marks the start of the text
	}
	return s, nil
}

func albertSpec(source files, c *config) (*spec, error) {
	m, err := readSPM(source, albertFile)
	if err != nil {
		return nil, err
	}
	steps := []*normalizerSpec{replacing("``|''", `"`)}
	if !c.KeepAccents {
		steps = append(steps, &normalizerSpec{Type: "NFKD"}, &normalizerSpec{Type: "StripAccents"})
	}
	if valueOr(c.Lowercase, true) {
		steps = append(steps, &normalizerSpec{Type: "Lowercase"})
	}
	return m.toSpec(c, append(steps, m.precompiled()), "WhitespaceSplit"), nil
}

func controls(names ...tokenName) (pieces []spmPiece) {
	for _, name := range names {
		pieces = append(pieces, spmPiece{text: string(name), kind: spmControl})
	}
	return pieces
}

func replacing(regex, content string) *normalizerSpec {
	return &normalizerSpec{Type: "Replace", Pattern: patternSpec{Regex: regex}, Content: content}
}

func (m *spmModel) precompiled() *normalizerSpec {
	return &normalizerSpec{Type: "Precompiled", Charsmap: m.charsmap}
}

// toSpec numbers the pieces in order. The pre-tokenizers are those of the given
// types, then Metaspace.
func (m *spmModel) toSpec(c *config, normalizers []*normalizerSpec, preTokenizers ...string) *spec {
	s := &spec{
		Normalizer:   &normalizerSpec{Type: "Sequence", Steps: normalizers},
		PreTokenizer: &preTokenizerSpec{Type: "Sequence"},
		Model:        modelSpec{Type: "Unigram", FuseUnknown: true},
		Post:         &postSpec{Type: "BertProcessing"},
	}
	for _, kind := range preTokenizers {
		s.PreTokenizer.Steps = append(s.PreTokenizer.Steps, &preTokenizerSpec{Type: kind})
	}
	metaspace := &preTokenizerSpec{Type: "Metaspace", Replacement: "▁"}
	if !valueOr(c.PrefixSpace, true) {
		metaspace.PrependScheme = "never"
	}
	s.PreTokenizer.Steps = append(s.PreTokenizer.Steps, metaspace)

	vocab := vocabulary{make([]entry, len(m.pieces)), make([]float64, len(m.pieces))}
	for i, p := range m.pieces {
		id := int32(i)
		vocab.entries[id], vocab.scores[id] = entry{p.text, id}, p.score
		switch {
		case p.kind == spmUnknown:
			s.Model.UnknownID, s.Model.Unknown = &id, p.text
		case p.kind == spmControl, p.kind == spmUserDefined && m.algorithm == spmBPE:
			s.Added = append(s.Added, addedToken{ID: id, Content: p.text, Special: p.kind == spmControl})
		}
	}
	s.Model.Vocab = vocab
	if m.algorithm == spmBPE {
		s.Model.Type, s.Model.Merges = "BPE", m.merges()
	}
	return s
}

// merges lists the ways to join two pieces into a third, by the third's score.
// SentencePiece stores no such list: it joins whatever yields the best piece.
func (m *spmModel) merges() (merges []mergeSpec) {
	normal := slices.DeleteFunc(slices.Clone(m.pieces), func(p spmPiece) bool { return p.kind != spmNormal })
	slices.SortStableFunc(normal, func(a, b spmPiece) int { return cmp.Compare(b.score, a.score) })
	isPiece := make(map[string]bool, len(normal))
	for _, p := range normal {
		isPiece[p.text] = true
	}
	for _, p := range normal {
		for at := range p.text {
			if isPiece[p.text[:at]] && isPiece[p.text[at:]] {
				merges = append(merges, mergeSpec{p.text[:at], p.text[at:]})
			}
		}
	}
	return merges
}
