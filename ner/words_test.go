package ner

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/segment"
)

func TestGuessesInsideAForeignWordDecideNoMention(t *testing.T) {
	const iob, iobes = "O B-X I-X B-Y I-Y", "O B-X I-X E-X S-X"
	for _, c := range []struct {
		tags, want, rows string
		breaks           []int
	}{
		{iob, "[ataxia-telangiectasia](X) gene", "B-X | O:70 I-X:30 | B-X | O", nil},
		{iob, "non-coding DNA", "O | O | B-X:60 O:40 | O", nil},
		{iob, "[cocaine](X)-induced [pain](Y)", "B-X | O | O | B-Y", nil},
		{iob, "[HIV](X)/[AIDS](X)", "B-X | O | B-X:60 O:40", nil},
		{iob, "anti-[TNF](X)", "O | O | B-X", nil},
		{iob, "[5mg](X)[/day](Y)", "B-X | B-Y | I-Y", nil},
		{iob, "[中](X)、美", "B-X | O:60 I-X:40 | O:60 I-X:40", nil},
		{iob, "[a-b](X)\n[c-d](X)", "B-X | I-X | I-X | I-X | I-X | I-X", []int{3}},
		{iobes, "[X-linked](X)", "B-X | I-X | E-X", nil},

		{iob, "[fever](X), [cough](X).", "B-X | I-X | B-X | I-X", nil},
		{iob, "([ASA](X)), then", "B-X | B-X | I-X | I-X | O", nil},
		{iob, `a "[cold](X)".`, "O | B-X | I-X | I-X | I-X", nil},
		{iob, "([a cold](X).)", "O | B-X | I-X | I-X | I-X", nil},
		{iob, "[pain (mild)](X).", "B-X | I-X | I-X | I-X | I-X", nil},
		{iob, "[(R)-warfarin](X)", "B-X | I-X | I-X | I-X | I-X", nil},
		{iob, "the [U.S.](X) army", "O | B-X | I-X | I-X | I-X | O", nil},
		{iob, "gave [.5 mg](X)", "O | B-X | I-X | I-X", nil},
		{iob, "well , [pain](X)", "O | B-X | I-X", nil},
		{iob, "well, then", "O | B-X | O", nil},
	} {
		doc, p := parse(c.want).Unannotated()[0], passage{breaks: c.breaks}
		for _, word := range segment.Words(doc.Text) {
			p.units = append(p.units, unit{Span: medspan.Span(word)})
		}
		tagger := &Tagger{settings: externalSettings, decoder: decoderOf(t, c.tags, schemeShown)}
		entities, err := tagger.entities(reading.Read(doc.Text, "en", nil), []passage{p}, [][]float32{logitsOf(t, tagger.decoder, c.rows)})
		fixture.Check(t, err)
		doc.Add(entities...)
		if got := marked.Format(doc); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyBPEAndUnigramTaggersFromElsewhereHaveForeignWords(t *testing.T) {
	for name, want := range map[string]bool{"bert": false, "camembert": true, "tagger-version1": false} {
		if got := loadTagger(t, fixture.Dir(name), nil).settings.ForeignWords; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if !seesSpacing(splitterOf(t, fixture.Dir("roberta"), 0, 0).tokenizer) {
		t.Error("byte-level BPE does not see spacing")
	}
}
