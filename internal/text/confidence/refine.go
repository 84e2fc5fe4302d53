package confidence

// A Source is where the cases of a refinement come from.
type Source string

// The sources of a refinement.
const (
	FromSynonyms Source = "synonyms"
	FromMentions Source = "mentions"
)

// stiffness lets real mentions move the weights further than synonyms, which only resemble them.
var stiffness = map[Source]float64{FromSynonyms: 1000, FromMentions: 5}

// Refinement returns what to add to the model so that it fits the cases of one terminology.
func (m Model) Refinement(cases []Case, from Source) Model {
	return m.Fit(cases, stiffness[from]).Plus(m, -1).Rounded()
}
