package el

import (
	"slices"

	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/internal/text/fold"
)

// identity is a digest of all that the trainer holds, for a checkpoint or a search's log.
func (t trainer) identity() (string, error) {
	e := t.embedder
	isAltered := func(name string) bool { return t.alters(fold.Text(name, fold.Case)) }
	if t.model().Pooler.Embedding.Dimension == 0 && !slices.ContainsFunc(t.names(), isAltered) {
		e = t.plain() // as in the runs from before an origin had an embedding
	}
	origin, err := e.origin()
	return digest(origin, t.dataset, t.constants), err
}

// identities returns the identity with the trainer's own embedder, and with the plain one.
func (t trainer) identities() (own, plain string) {
	own, _ = t.identity() // if it fails, so does the run
	t.embedder = t.plain()
	plain, _ = t.identity()
	return own, plain
}

// embedderOf returns the plain embedder if a checkpoint's run began before the encoder's
// own way to embed was followed, since a run must end as it began.
func (t trainer) embedderOf(checkpoint string) *embedder {
	stored := train.IdentityOf(checkpoint)
	if stored == "" || t.model().Pooler.PrefixIsGiven {
		return t.embedder
	}
	if own, plain := t.identities(); stored == plain && stored != own {
		return t.plain()
	}
	return t.embedder
}

// asBegun returns the trainer of the run that a checkpoint or a search's log has the identity of.
// Runs of 83cd982 held out names whose translations and variants they learnt, and must end as they began.
func (t trainer) asBegun(stored string, data Data, r *Recipe) trainer {
	if stored == "" || t.matches(stored) {
		return t
	}
	if data = data.labelled(); len(data.Dev) == 0 {
		data.Dev = holdOut(data.Terms, r.HoldOut, r.Seed)
	}
	earlier := t
	earlier.dataset, _ = data.pair(r) // one that fails matches no run
	if earlier.matches(stored) {
		return earlier
	}
	return t
}

// matches reports whether an identity is the trainer's, with its own embedder or the plain one.
func (t trainer) matches(stored string) bool {
	own, plain := t.identities()
	return stored == own || stored == plain
}
