package eval

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/tags"
)

// A TagConfig says how to decode tags. Nil means leniently, as conlleval and
// seqeval's default mode do: a tag that cannot continue a mention begins one.
type TagConfig struct {
	// Strict keeps only the mentions that are well formed in the Scheme, as
	// seqeval's strict mode does.
	Strict bool
	// Scheme is "IOB1", "IOB2", "IOBES" or "BILOU". Empty means IOB2. Lenient
	// decoding reads any of them.
	Scheme string
}

// Tags scores the mentions that sequences of tags such as "B-SINTOMA" express.
// The report's documents are the sequences, numbered from 1.
func Tags(gold, predicted [][]string, cfg *TagConfig) (*Report, error) {
	if cfg == nil {
		cfg = &TagConfig{}
	}
	scheme, err := tags.ParseScheme(cmp.Or(cfg.Scheme, "IOB2"))
	if err != nil {
		return nil, err
	}
	mode, decode := "lenient", tags.Decode
	if cfg.Strict {
		mode = "strict " + scheme.String()
		decode = func(sequence []string) ([]tags.Chunk, error) { return tags.DecodeStrict(sequence, scheme) }
	}

	if len(gold) != len(predicted) {
		return nil, fmt.Errorf("the gold has %d sequences and the predictions %d", len(gold), len(predicted))
	}
	ids := make([]string, len(gold))
	for i := range gold {
		if len(gold[i]) != len(predicted[i]) {
			return nil, fmt.Errorf("sequence %d has %d gold tags and %d predicted ones", i+1, len(gold[i]), len(predicted[i]))
		}
		// Zeros in front keep the sequences in order when sorted by ID.
		ids[i] = fmt.Sprintf("%0*d", len(strconv.Itoa(len(gold))), i+1)
	}
	goldMentions, err := decodeAll(gold, ids, decode)
	if err != nil {
		return nil, fmt.Errorf("gold %w", err)
	}
	predictedMentions, err := decodeAll(predicted, ids, decode)
	if err != nil {
		return nil, fmt.Errorf("predicted %w", err)
	}

	report, err := evaluate(taskTags, goldMentions, predictedMentions, &Config{Documents: ids})
	if err != nil {
		return nil, err
	}
	report.Mode = mode
	return report, nil
}

// decodeAll returns mentions whose offsets count words.
func decodeAll(tagged [][]string, ids []string, decode func([]string) ([]tags.Chunk, error)) ([]medspan.Mention, error) {
	var mentions []medspan.Mention
	for i, sequence := range tagged {
		chunks, err := decode(sequence)
		if err != nil {
			return nil, fmt.Errorf("sequence %d: %w", i+1, err)
		}
		for _, c := range chunks {
			mentions = append(mentions, medspan.Mention{Document: ids[i], Label: c.Label, Start: c.Start, End: c.End})
		}
	}
	return mentions, nil
}
